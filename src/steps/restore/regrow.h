#pragma once

#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "schema/linked/linked_schema.h"
#include "schema/linked/record.h"
#include "schema/masks.h"
#include "steps/fit/model.h"
#include "steps/restore/alias_table.h"

namespace twofold {

/// The rows that one batch of people has in one table.
struct GrownRows {
  /// Indexed like the table's columns; it holds the protected ones.
  CodeBatch codes;
  /// For a child table, each row's parent among the batch's rows of the table above.
  std::vector<uint32_t> parents;
};

/// The second perturbation for linked tables: from a person's restored record to all their rows.
/// The arguments must outlive it. Safe to share between threads.
class Regrower {
 public:
  Regrower(const LinkedSchema& schema, const Record& record, const Model& model);

  /// A person's record gives their counts and one row of each table. Every other row comes from
  /// the person's class. The result is indexed like the private tables.
  [[nodiscard]] std::vector<GrownRows> Regrow(const CodeBatch& records,
                                              std::span<const uint16_t> classes,
                                              RandomStream& random) const;

 private:
  struct Person;

  /// A row of `table` and its descendants; the restored one if `picked`.
  void Grow(size_t table, bool picked, Person& person) const;
  /// The restored code at `place` if `picked` and there is one, or else a code from the class.
  [[nodiscard]] Code CodeAt(size_t place, bool picked, Person& person) const;
  /// Draws each value again that a mask forbids, among those that it leaves.
  void ObeyRules(size_t table, Person& person) const;
  /// The weights in class `z` of the codes at `place`, "no row" aside.
  [[nodiscard]] std::vector<double> Weights(size_t place, size_t z) const;

  const LinkedSchema& schema_;
  const Record& record_;
  const Model& model_;

  /// For each table.
  std::vector<std::vector<size_t>> children_;
  std::vector<std::vector<size_t>> orders_;
  std::vector<Masks> masks_;
  /// For each place in the record: the number of its codes, and their distribution in each class,
  /// both without "no row".
  std::vector<size_t> sizes_;
  std::vector<AliasTable> given_a_row_;
};

}  // namespace twofold

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "schema/linked/linked_schema.h"
#include "schema/linked/record.h"
#include "steps/fit/model.h"
#include "steps/reports/reports.h"
#include "steps/restore/alias_table.h"
#include "steps/restore/restorer.h"
#include "steps/restore/rules.h"

namespace twofold {

/// The second perturbation for linked tables: from a person's reports to all their rows. The
/// arguments must outlive it.
class Regrower {
 public:
  /// Is given each row before its children. `person` is a row of the reports. `codes` is indexed
  /// like the table's columns, and holds the protected ones.
  using Emit = std::function<void(size_t table, size_t person, std::span<const Code> codes)>;

  Regrower(const LinkedSchema& schema, const Record& record, const Model& model);

  /// Restores each person's record, which gives their counts and one row of each table. Every
  /// other row comes from the person's class.
  void Regrow(const Reports& reports, RandomStream& random, const Emit& emit) const;

 private:
  struct Person;

  /// A row of `table` and its descendants; the restored one if `picked`.
  void Grow(size_t table, bool picked, Person& person) const;
  /// The restored code at `place` if `picked` and there is one, or else a code from the class.
  [[nodiscard]] Code CodeAt(size_t place, bool picked, Person& person) const;
  void ObeyRules(size_t table, Person& person) const;
  /// The weights in class `z` of the codes at `place`, "no row" aside.
  [[nodiscard]] std::vector<double> Weights(size_t place, size_t z) const;

  const LinkedSchema& schema_;
  const Record& record_;
  const Model& model_;
  Restorer restorer_;
  /// For each table.
  std::vector<std::vector<size_t>> children_;
  std::vector<Rules> rules_;
  /// For each place in the record: the number of its codes, and their distribution in each class,
  /// both without "no row".
  std::vector<size_t> sizes_;
  std::vector<AliasTable> given_a_row_;
};

}  // namespace twofold

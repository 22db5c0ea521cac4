#pragma once

#include <deque>
#include <span>
#include <vector>

#include "steps/restore/mixture.h"
#include "steps/sequence/field_fit.h"

namespace twofold {

/// The second perturbation for the rows below a unit. A row depends on the rows above it, its
/// place, its parent's first row and the row before it. Safe to share between threads. The
/// arguments must outlive it.
///
/// A batch of parents is indexed like the record's columns, and holds all that is known of them.
class Sequences {
 public:
  /// Fits every child table on the rows that it draws for a random `sample` of the restored units.
  Sequences(const LinkedSchema& schema, const Record& record, const FittedModel& model,
            CodeBatch sample, const Executor& executor);

  /// The most units that a sample needs.
  static constexpr size_t kMostSampled = 32'768;

  [[nodiscard]] const TableLayout& layout(size_t t) const { return layouts_[t - 1]; }

  /// How many rows each parent gets in table `t`, from the bin that it has.
  [[nodiscard]] std::vector<uint32_t> DrawCounts(size_t t, const CodeBatch& parents,
                                                 RandomStream& random) const;

  /// Draws so many rows for each parent. Marks those as `stuck` for which the rules left no value.
  [[nodiscard]] TableOfRows Draw(size_t t, const CodeBatch& parents,
                                 std::span<const uint32_t> counts, RandomStream& random,
                                 std::vector<bool>& stuck) const;

  /// Tells each parent its number of `rows` and its first row, for the tables that are drawn later.
  void ShowToParents(size_t t, const TableOfRows& rows, CodeBatch& parents) const;

 private:
  /// Rows of a sample, which stand for so many units together.
  struct Sample {
    CodeBatch codes;
    std::vector<float> weights;
    double units = 0;
  };
  /// Fits table `t`, and returns its rows. It may leave out some of the `parents`, or repeat them.
  Sample Fit(size_t t, Sample& parents, const Executor& executor);

  const LinkedSchema& schema_;
  const Record& record_;
  const FittedModel& model_;
  Mixture mixture_;
  std::deque<TableLayout> layouts_;
  /// For each table and field.
  std::vector<std::vector<FieldDraw>> draws_;
};

/// The rows of `codes` at `rows`.
[[nodiscard]] CodeBatch Gathered(const CodeBatch& codes, std::span<const uint32_t> rows);

}  // namespace twofold

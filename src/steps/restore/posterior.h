#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "steps/reports/reports.h"
#include "steps/restore/tables.h"

namespace twofold {

/// The posterior of each person's class, for one tile of a batch after another. A tile stays in
/// the cache while it is worked through question by question.
/// Reports through a column's own matrix are passed over: such plans have one class.
class Posteriors {
 public:
  Posteriors(const Tables& tables, const Reports& reports);

  /// Moves to the first or next tile. Returns false when there is none.
  bool Next();

  /// The tile's people, as rows of the batch.
  [[nodiscard]] size_t first() const { return first_; }
  [[nodiscard]] size_t last() const { return last_; }

  /// Answers to one question.
  struct Run {
    uint32_t question;
    std::span<const uint32_t> people;
    const Code* sets;
  };
  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  [[nodiscard]] std::vector<Run> AnswersOf(size_t person) const;

  /// In proportion to a person's posterior, with a number for each of the tables' lanes.
  [[nodiscard]] const float* Of(size_t person) const {
    return &classes_[(person - first_) * tables_.lanes];
  }

  /// Draws the class of each person from `person` on, from 32 uniform bits each.
  void PickClasses(size_t person, std::span<const uint32_t> bits, uint16_t* classes) const;

  /// Adds the expected number of the tile's people with each value to `people`, which is empty for
  /// columns that are not protected. Returns the logarithm of the tile's likelihood.
  double AddExpected(std::vector<std::vector<double>>& people);

 private:
  /// Keeps floats from underflowing, given that the last factor was at least `least`.
  void Guard(float least);
  void Normalize();

  const Tables& tables_;
  const Reports& reports_;
  size_t tile_rows_;
  size_t first_ = 0;
  size_t last_ = 0;
  /// The questions in use, and how many of each one's answers lie before the next tile.
  std::vector<std::pair<uint32_t, size_t>> cursors_;
  std::vector<Run> runs_;
  /// For each person, a row in proportion to their posterior.
  Aligned<float> classes_;
  /// A lower bound on the sum of each row, and the logarithm of all that they were divided by.
  float bound_ = 1;
  double log_scale_ = 0;
  /// Scratch space for AddExpected.
  std::vector<Aligned<float>> gains_;
};

}  // namespace twofold

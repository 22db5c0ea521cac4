#pragma once

#include <memory>
#include <vector>

#include "steps/reports/reports.h"

namespace twofold {

/// Lists of values are padded to whole vectors of this many.
inline constexpr size_t kLaneStep = 8;
[[nodiscard]] inline size_t Padded(size_t count) {
  return (count + kLaneStep - 1) / kLaneStep * kLaneStep;
}

/// Lists of people are padded to whole groups of this many.
inline constexpr size_t kGroupPeople = 16;
[[nodiscard]] inline size_t PaddedRows(size_t rows) {
  return (rows + kGroupPeople - 1) / kGroupPeople * kGroupPeople;
}

/// People are worked through in tiles of at most so many, which stay in the cache.
inline constexpr size_t kTilePeople = 240;

/// For each column, the codes that a batch of people has in it: kept, drawn, or none so far.
using KnownCodes = std::vector<const Code*>;

/// What is known of some people before any column is drawn.
[[nodiscard]] inline KnownCodes KeptCodesOf(const Reports& reports, const Schema& schema) {
  KnownCodes known(schema.columns.size());
  for (size_t c = 0; c < reports.kept_codes.columns.size(); ++c) {
    if (!reports.kept_codes.columns[c].empty()) known[c] = reports.kept_codes.columns[c].data();
  }
  return known;
}

/// The chances of a column's values, given a person's reports and the columns known so far.
/// Safe to share between threads.
class Model {
 public:
  /// The model's view of one tile of people, while their columns are drawn one after the other.
  class Predictor {
   public:
    virtual ~Predictor() = default;

    /// Writes numbers in proportion to the chance of each value of `column`, a padded list for each
    /// person. `chances` has room for PaddedRows(rows) lists.
    virtual void Predict(size_t column, const KnownCodes& known, float* chances) = 0;
    /// Conditions on the values that were drawn for `column`, which are now among the `known`. For
    /// people with reports, it must follow each Predict.
    virtual void Observe(size_t column, const KnownCodes& known) = 0;
  };

  virtual ~Model() = default;

  /// For `rows` people of `reports`, from `first` on. The model and the answers in `reports` must
  /// outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Predictor> PredictorOf(const Reports& reports, size_t first,
                                                               size_t rows) const = 0;
};

}  // namespace twofold

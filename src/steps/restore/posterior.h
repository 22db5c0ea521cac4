#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "steps/reports/reports.h"
#include "steps/restore/mixture_tables.h"

namespace twofold {

/// People are worked through in tiles of at most so many, which stay in the cache.
inline constexpr size_t kTilePeople = 240;

/// For each column, the codes that a batch of people has in it: kept, drawn, or none so far.
using KnownCodes = std::vector<const Code*>;

/// The posterior of the class of each person in a tile, given their reports, their kept cells and
/// the values drawn for them so far. Predict and Observe take turns, column after column.
class Posteriors {
 public:
  /// The arguments must outlive this. The tile is `rows` people of `reports`, from `first` on.
  Posteriors(const MixtureTables& tables, const Reports& reports, size_t first, size_t rows);

  /// Writes numbers in proportion to the chance of each value of `column`, a padded list for each
  /// person. `chances` has room for a whole tile.
  void Predict(size_t column, const KnownCodes& known, float* chances);
  /// Takes in the values that were drawn for `column`, which are now among the `known`.
  void Observe(size_t column, const KnownCodes& known);

  /// The tile's answers to one question.
  struct Run {
    uint32_t question;
    std::span<const uint32_t> people;
    const Code* sets;
  };

 private:
  const MixtureTables& tables_;
  size_t first_;
  size_t rows_;
  /// For each column, the answers about it.
  std::vector<std::vector<Run>> runs_;
  Aligned<float> classes_;
};

}  // namespace twofold

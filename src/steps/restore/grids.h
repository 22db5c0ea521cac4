#pragma once

#include <cstdint>
#include <vector>

#include "steps/restore/posterior.h"

namespace twofold {

/// The columns that a table has besides the one being drawn: none, one or two.
using TermContext = std::vector<size_t>;

/// Where several tables of one column lie in one array. Each has a padded list of the column's
/// values for every joint value of its context.
class Grids {
 public:
  Grids() = default;
  Grids(const Schema& schema, size_t column, std::vector<TermContext> contexts);

  [[nodiscard]] size_t count() const { return contexts_.size(); }
  /// Where table `t` starts, and for `count()` the size of the array.
  [[nodiscard]] size_t start(size_t t) const { return starts_[t]; }
  [[nodiscard]] size_t size() const { return starts_.back(); }

  /// Where the list of each person of a tile starts in table t, at t · kTilePeople + person.
  void Locate(const KnownCodes& known, size_t first, size_t rows,
              std::vector<uint32_t>& places) const;

 private:
  struct Axis {
    size_t column;
    uint32_t stride;
  };
  std::vector<std::vector<Axis>> contexts_;
  std::vector<size_t> starts_ = {0};
};

}  // namespace twofold

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "steps/restore/model.h"

namespace twofold {

/// The columns that a table has besides the one being drawn: none, one or two.
using TermContext = std::vector<size_t>;

/// Where several tables of one column lie in one array. Each has a padded list of the column's
/// values for every joint value of its context.
///
/// Small tables may be joined, so that a person has one list where they had several. A joined table
/// has the contexts of all its members, and lies after the given tables in the array.
class Grids {
 public:
  Grids() = default;
  /// Tables are joined as long as that gives no more than `joined_lists` lists.
  Grids(const Schema& schema, size_t column, const std::vector<TermContext>& contexts,
        size_t joined_lists = 0);

  /// How many values the column has.
  [[nodiscard]] size_t values() const { return values_; }
  [[nodiscard]] size_t count() const { return starts_.size() - 1; }
  /// Where table `t` starts, and for `count()` where the last one ends.
  [[nodiscard]] size_t start(size_t t) const { return starts_[t]; }
  [[nodiscard]] size_t size() const { return size_; }

  /// Where the list of each person of a tile starts, at t · kTilePeople + person. Here t counts the
  /// joined tables and those that are in none. The people are padded with some whose places are
  /// valid.
  void Locate(const KnownCodes& known, size_t first, size_t rows,
              std::vector<uint32_t>& places) const;

  /// Sets each list of the joined tables to the sum of its members' lists.
  void Spread(float* cells) const;
  /// Adds each list of the joined tables to its members' lists.
  void Collect(float* cells) const;

 private:
  struct Axis {
    size_t column;
    uint32_t stride;
  };
  struct Table {
    uint32_t start;
    std::vector<Axis> axes;
  };
  /// Where a list of a joined table starts, and one that it stands for.
  struct Link {
    uint32_t joined;
    uint32_t member;
  };

  [[nodiscard]] size_t ListsOf(size_t t) const {
    return (start(t + 1) - start(t)) / Padded(values_);
  }
  /// Adds a table of so many `lists`, which joins the `members` of `tables`.
  void Join(std::span<const size_t> members, size_t lists, std::span<const Table> tables);

  size_t values_ = 0;
  std::vector<size_t> starts_ = {0};
  size_t size_ = 0;
  std::vector<Table> located_;
  std::vector<Link> links_;
};

}  // namespace twofold

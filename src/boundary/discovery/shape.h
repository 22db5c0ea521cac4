#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "schema/scalar.h"
#include "steps/domains/counts.h"

namespace twofold {

/// The true counts of what the cells of a column are, and of roughly where they lie. Each cell is
/// judged alone, so shapes add up. Numbers are cut to four digits and far dates to their year,
/// which bounds the memory whatever the cells are.
class Shape {
 public:
  /// A two-digit year is the one within 50 years of `near_year`.
  explicit Shape(int near_year) : near_year_(near_year) {}

  /// Counts `people` with this trimmed cell, which is not missing, and returns what it is.
  CellKind Add(std::string_view cell, uint64_t people);
  void Add(CellKind kind, uint64_t people) { kinds_[static_cast<size_t>(kind)] += people; }
  Shape& operator+=(const Shape& other);

  /// Each of these counts a person once at most. See ColumnCounts for what they hold.
  [[nodiscard]] const std::vector<uint64_t>& kinds() const { return kinds_; }
  [[nodiscard]] const std::vector<uint64_t>& marks() const { return marks_; }
  [[nodiscard]] const std::vector<uint64_t>& decimals(char mark) const {
    return decimals_[mark == ','];
  }
  [[nodiscard]] const std::vector<uint64_t>& orders() const { return orders_; }
  /// The people at each point of a scale. It is not that of a timestamp, which has two.
  [[nodiscard]] std::map<int64_t, uint64_t> On(const Scale& scale) const;

 private:
  /// The ways to read a cell. One with kPlain is under neither mark, and one with kAnyOrder is
  /// under none of the three orders.
  enum Reading { kPlain, kPoint, kComma, kAnyOrder, kYmd, kDmy, kMdy, kMonths, kClock, kLength };

  CellKind Judge(std::string_view cell, uint64_t people);
  CellKind AddDigits(std::string_view cell, uint64_t people);
  std::optional<CellKind> AddNumber(std::string_view cell, uint64_t people);
  bool AddDate(std::string_view cell, uint64_t people);
  void AddDay(Reading reading, int64_t day, uint64_t people);

  int near_year_;
  std::vector<uint64_t> kinds_ = std::vector<uint64_t>(kCellKinds);
  std::vector<uint64_t> marks_ = std::vector<uint64_t>(2);
  std::vector<std::vector<uint64_t>> decimals_{2, std::vector<uint64_t>(kMaxDigits + 1)};
  std::vector<uint64_t> orders_ = std::vector<uint64_t>(4);
  std::array<std::unordered_map<int64_t, uint64_t>, kLength + 1> points_;
};

}  // namespace twofold

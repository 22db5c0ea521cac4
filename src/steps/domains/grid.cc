#include "steps/domains/grid.h"

#include <algorithm>
#include <chrono>
#include <set>

#include "schema/scalar.h"

namespace twofold {
namespace {

int64_t FloorTo(int64_t value, int64_t step) { return value - ((value % step) + step) % step; }

int64_t DayOf(int year, int month = 1, int day = 1) {
  return std::chrono::sys_days(std::chrono::year(year) / month / day).time_since_epoch().count();
}

std::vector<RoundGrid> MakeGrids(ColumnType type) {
  std::vector<RoundGrid> grids;
  if (type == ColumnType::kTime) {
    for (const int minutes : {360, 180, 60, 30, 15, 5}) grids.push_back({minutes});
  } else if (type == ColumnType::kDuration) {
    for (const int hours : {24'000, 2400, 240, 48, 24, 12, 4, 2, 1})
      grids.push_back({int64_t{3600} * hours});
    for (const int seconds : {1800, 600, 300, 60, 30, 10, 5}) grids.push_back({seconds});
  } else if (type >= ColumnType::kDate) {
    for (const int months : {12'000, 1200, 240, 120, 60, 24, 12, 6, 3, 1}) {
      grids.push_back(type == ColumnType::kMonth ? RoundGrid{months}
                                                 : RoundGrid{int64_t{30} * months, months});
    }
    if (type != ColumnType::kMonth) grids.push_back({7});
  } else {
    for (int64_t power = kMaxUnits / 10; power >= 10; power /= 10) {
      for (const int64_t step : {power, power / 2, power / 5}) grids.push_back({step});
    }
  }
  grids.push_back({1});
  return grids;
}

}  // namespace

int64_t RoundGrid::Floor(int64_t value) const {
  if (months == 0) return FloorTo(value, step);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(value))};
  const auto month = static_cast<int>(
      FloorTo(int64_t{12} * static_cast<int>(date.year()) + static_cast<unsigned>(date.month()) - 1,
              months));
  return DayOf(month / 12, month % 12 + 1);
}

const std::vector<RoundGrid>& GridsOf(ColumnType type) {
  static const auto all = [] {
    std::vector<std::vector<RoundGrid>> grids;
    for (int t = 0; t <= static_cast<int>(ColumnType::kDuration); ++t)
      grids.push_back(MakeGrids(static_cast<ColumnType>(t)));
    return grids;
  }();
  return all[static_cast<size_t>(type)];
}

int64_t RoundestEdge(int64_t low, int64_t high, ColumnType type) {
  for (const RoundGrid& grid : GridsOf(type)) {
    if (grid.Floor(high) >= low) return grid.Floor(high);
  }
  return high;
}

std::vector<int64_t> FirstEdges(ColumnType type) {
  if (type == ColumnType::kTime) return {0, 360, 720, 1080, kMinutesInDay};
  std::set<int64_t> edges;
  if (type == ColumnType::kDuration) {
    for (const int64_t minutes : {0, 1, 10, 60, 240, 1440, 14'400, 144'000, 1'440'000})
      edges.insert({-60 * minutes, 60 * minutes});
  } else if (type >= ColumnType::kDate) {
    for (const int year : {1000, 1800, 1900, 1950, 1980, 2000, 2010, 2020, 2030, 2050, 2100, 2200})
      edges.insert(type == ColumnType::kMonth ? int64_t{12} * (year - 1970) : DayOf(year));
  } else {
    edges = {0, 1 - kMaxUnits, kMaxUnits - 1};
    for (int64_t power = 10; power < kMaxUnits; power *= 10) edges.insert({-power, power});
  }
  return {edges.begin(), edges.end()};
}

std::vector<int64_t> UsualCodes(ColumnType type, int digits) {
  if (type == ColumnType::kDate) {
    return {DayOf(1),    DayOf(1753),        DayOf(1800),         DayOf(1899, 12, 30),
            DayOf(1900), DayOf(1970),        DayOf(2099, 12, 31), DayOf(2999, 12, 31),
            DayOf(9999), DayOf(9999, 12, 31)};
  }
  if (type == ColumnType::kDuration) return {0};
  if (type > ColumnType::kDate) return {};
  std::set<int64_t> codes;
  const int64_t one = PowerOfTen(digits);
  for (int64_t code = -9; code <= 0; ++code) codes.insert(code * one);
  for (int64_t nines = 99; nines < 1'000'000'000 && nines < kMaxUnits / one;
       nines = 10 * nines + 9) {
    for (const int64_t code : {nines, nines - 1, nines - 2, nines / 9 * 8, nines / 9 * 7, -nines})
      codes.insert(code * one);
    if (digits > 0 && nines > 99) codes.insert(nines * (one / 10));
  }
  return {codes.begin(), codes.end()};
}

int64_t PowerOfTen(int exponent) {
  int64_t power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

int64_t Today() {
  return std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now())
      .time_since_epoch()
      .count();
}

int YearOf(int64_t day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  return static_cast<int>(date.year());
}

}  // namespace twofold

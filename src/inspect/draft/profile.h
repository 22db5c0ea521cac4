#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text_index.h"
#include "input/reader.h"
#include "schema/scalar.h"
#include "twofold/monitor.h"

namespace twofold {

/// The ways to read a column as dates: with no order given, then in each DateOrder.
inline constexpr std::array<std::optional<DateOrder>, 4> kDateReadings = {
    std::nullopt, DateOrder::kYearMonthDay, DateOrder::kDayMonthYear, DateOrder::kMonthDayYear};

/// What holds for every cell of a column that is not a spelling of missing.
struct Shape {
  struct Range {
    bool holds = true;
    double least = 1e308;
    double most = -1e308;
    void Add(std::optional<double> value);
    void Merge(const Range& other);
  };

  Range numbers;
  /// Whether all would be numbers with the other decimal mark.
  bool other_mark = true;
  /// Some number starts with a zero, as codes do: 02139.
  bool leading_zero = false;
  /// The most decimals that a number needs.
  int decimals = 0;
  std::array<Range, kDateReadings.size()> dates;

  void Add(std::string_view cell, const Notation& notation);
  void Merge(const Shape& other);
};

/// Distinct cells and how often each occurs.
struct CellCounts {
  TextIndex cells;
  std::vector<uint64_t> counts;

  void Add(std::string_view cell, uint64_t count);
};

struct ColumnProfile {
  Shape shape;
  /// Cells that are usual spellings of missing, trimmed, and how often each occurs.
  std::map<std::string, uint64_t> blanks;
  /// The number of other cells.
  uint64_t present = 0;
  /// Those cells, trimmed; or nothing, if they are too many or too long to be a list of values.
  std::optional<CellCounts> values = CellCounts();
  /// Those of them that are in an even sample of the rows, in order. Long ones are cut.
  TextColumn sample;
};

struct TableProfile {
  TableInfo info;
  uint64_t rows = 0;
  /// Indexed like the table's columns.
  std::vector<ColumnProfile> columns;
};

/// Reads the `wanted` columns to the end of the table, in bounded memory. The result depends on the
/// cells alone, not on threads or blocks.
[[nodiscard]] TableProfile ProfileTable(TableReader& reader, const std::vector<bool>& wanted,
                                        size_t threads, Monitor& monitor);

/// Whether a trimmed cell is a usual spelling of missing, such as "", "NA" or "?".
[[nodiscard]] bool IsBlank(std::string_view cell);

}  // namespace twofold

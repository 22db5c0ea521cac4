#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text_index.h"
#include "input/reader.h"
#include "inspect/draft/missing_spellings.h"
#include "schema/scalar.h"
#include "twofold/monitor.h"

namespace twofold {

/// The ways to read a column as dates: with no order given, then in each DateOrder.
inline constexpr std::array<std::optional<DateOrder>, 4> kDateReadings = {
    std::nullopt, DateOrder::kYearMonthDay, DateOrder::kDayMonthYear, DateOrder::kMonthDayYear};

/// How the cells of a column that are not spellings of missing read as numbers, dates and so on.
struct Shape {
  /// One way of reading them.
  struct Range {
    /// Whether all cells can be read in this way, but for a few short `misfits`.
    bool holds = true;
    double least = 1e308;
    double most = -1e308;
    /// Each with its number of rows.
    std::map<std::string, uint64_t> misfits;

    void Add(std::optional<double> value, std::string_view cell, uint64_t count);
    void Merge(const Range& other);
    [[nodiscard]] bool exact() const { return holds && misfits.empty(); }
  };

  Range numbers;
  /// Whether all would be numbers with the other decimal mark.
  bool other_mark = true;
  /// Some number starts with a zero, as codes do: 02139.
  bool leading_zero = false;
  /// The most decimals that a number needs.
  int decimals = 0;
  std::array<Range, kDateReadings.size()> dates;
  Range months;
  Range times;

  void Add(std::string_view cell, uint64_t count, const Notation& notation);
  void Merge(const Shape& other);
  /// The shape of no cells, which tries only the readings that still hold here.
  [[nodiscard]] Shape Emptied() const;
};

/// Distinct cells and how often each occurs.
struct CellCounts {
  TextIndex cells;
  std::vector<uint64_t> counts;

  void Add(std::string_view cell, uint64_t count);
};

inline constexpr size_t kMostRelatedColumns = 250;
inline constexpr size_t kLongestSampled = 96;

struct ColumnProfile {
  /// The fewest people on whom a listed value, code or edge may rest.
  size_t min_count = 1;
  Shape shape;
  /// Cells that are usual or given spellings of missing, trimmed, and how often each occurs.
  std::map<std::string, uint64_t> blanks;
  /// The number of other cells.
  uint64_t present = 0;
  /// Those cells, trimmed; or nothing, if they are too many or too long to be a list of values.
  std::optional<CellCounts> values = CellCounts();
  /// Whether most rows have a value that no other person has, where a person has several rows.
  bool personal = false;
  /// Those of them that are in an even sample of the rows, in order. Long ones are cut.
  TextColumn sample;
  /// The cells of that sample with the blank ones, so that columns can be compared row by row.
  /// Empty in a table of more than `kMostRelatedColumns`.
  TextColumn rows;
  /// The order that the table declares for the values, if it has one.
  std::vector<std::string> order;
  /// The codes that a file lists, by the cells that they are read as.
  std::map<std::string, std::string, std::less<>> codes;
};

struct TableProfile {
  TableInfo info;
  uint64_t rows = 0;
  /// Indexed like the table's columns.
  std::vector<ColumnProfile> columns;
};

/// Reads the `wanted` columns to the end of the table, in bounded memory. The result depends on the
/// cells alone, not on threads or blocks. `missing` is the spellings that the user gave. If
/// `owner` names the columns that say whose a row is, a rare cell counts once for each person.
[[nodiscard]] TableProfile ProfileTable(TableReader& reader, const std::vector<bool>& wanted,
                                        const std::vector<std::string>& missing,
                                        const std::vector<std::string>& owner, size_t threads,
                                        Monitor& monitor);

}  // namespace twofold

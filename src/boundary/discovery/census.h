#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "boundary/discovery/shape.h"
#include "input/reader.h"
#include "twofold/monitor.h"

namespace twofold {

/// The true counts from which a column's values or bins are found. They are as secret as the rows,
/// and follow from the column's cells alone: not from their order, nor from blocks or threads.
struct ColumnCensus {
  struct Value {
    uint64_t people = 0;
    CellKind kind = CellKind::kText;
  };

  Shape shape;
  /// Every trimmed cell that is not missing, and that more than `floor` people have.
  std::map<std::string, Value, std::less<>> values;
  uint64_t floor = 0;
};

struct CensusOptions {
  struct Wanted {
    size_t position = 0;
    /// The column's spellings of missing, with the schema's.
    std::vector<std::string> missing;
    /// A two-digit year is the one within 50 years of this.
    int near_year = 0;
    /// If set, it tells the cells that are text although they may look like numbers.
    std::function<bool(std::string_view cell)> is_code;
  };
  std::vector<Wanted> columns;
  /// The number of people, if that is not the number of rows. No column may count more cells.
  std::optional<uint64_t> people;
  /// For a draft: the floor is zero in a column with few different cells. One person can decide
  /// that, so a curator must not ask for it.
  bool lowest_floor = false;
  /// For a draft of a table that can be read only once: the counts of values may then fall short.
  bool read_once = false;
  size_t threads = 1;
  /// If set, it marks the cells that are not counted, by row and then by place in `columns`. It
  /// gets the blocks in order, with the number of rows before each, in every reading.
  std::function<void(const CellBlock&, uint64_t first_row, std::vector<bool>& skipped)> skip;
  /// If set, it gets the blocks of the first reading in order.
  std::function<void(const CellBlock&)> observe;
  /// If set, it gets each reader at its end.
  std::function<void(const TableReader&)> finished;
};

struct Census {
  TableInfo info;
  uint64_t rows = 0;
  std::vector<ColumnCensus> columns;
};

/// The year near which the two-digit years of a column lie. Nobody is born after `this_year`.
[[nodiscard]] int NearYear(std::string_view column, int this_year);

/// Reads a table once, or twice if a common value may have been missed, in memory that does not
/// grow with its rows. The floor is one in 8,192 people, and more in a table of over 128 columns.
[[nodiscard]] Census TakeCensus(const std::function<std::unique_ptr<TableReader>()>& open,
                                const CensusOptions& options, Monitor& monitor);

}  // namespace twofold

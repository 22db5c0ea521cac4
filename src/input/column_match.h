#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/table_info.h"
#include "input/cell_block.h"
#include "schema/schema.h"

namespace twofold {

/// The names by which schemas know a table's columns: trimmed, with "column3" for a third that
/// has none, and "age_2" for a second "age".
[[nodiscard]] std::vector<std::string> DistinctNames(const TableInfo& table);

/// Where each of the schema's columns is in the table, if it is there. Names match as cells match
/// values.
[[nodiscard]] std::vector<std::optional<size_t>> FindColumns(const Schema& schema,
                                                             const TableInfo& table);

/// Like FindColumns, but an absent column is an input error unless it is dropped, and so is one
/// that the schema does not name unless it has `rest`.
[[nodiscard]] std::vector<std::optional<size_t>> MatchColumns(const Schema& schema,
                                                              const TableInfo& table);

/// Adds to a schema with `rest` the table's columns that it does not list, with that role.
void ListRest(const TableInfo& table, Schema& schema);

/// For a row that is about to be refused: names the cause if most of its cells are the names of
/// their columns.
void RefuseRepeatedHeader(const TableInfo& table, const CellBlock& block, size_t row);

}  // namespace twofold

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/reader.h"
#include "inspect/evaluate/coded_table.h"
#include "inspect/evaluate/distribution.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

struct ComparedColumn {
  std::string name;
  bool is_protected = true;
  /// Whether the release has it although the schema does not protect it, so that it was kept.
  bool copied = false;
  /// Whether every code is a bin, so that the codes have an order.
  bool ordered = false;
  /// One for each code.
  std::vector<std::string> labels;
  /// How many of those, at their end, an `open` schema does not list.
  size_t unlisted = 0;
  /// How a rule names each code, in TOML; empty for one that no rule can name.
  std::vector<std::string> terms;
  NumberMoments original_numbers;
  NumberMoments released_numbers;
};

/// An original and its release, in memory and coded alike. Neither is empty, and at least one
/// column is protected.
struct TablePair {
  std::vector<ComparedColumn> columns;
  CodedTable original;
  CodedTable released;
  /// The column that gave the tables their weights.
  std::optional<size_t> weight;
};

/// The given schema with `roles` applied, or else the one that `schema` would draft.
[[nodiscard]] Schema SchemaOfOriginal(const TableSource& original,
                                      const std::optional<Schema>& given, const Roles& roles,
                                      size_t threads, Monitor& monitor);

/// Reads the columns that the release has, less those that `roles` drops. With a schema, a cell
/// that it does not allow is an input error, unless the schema is `open`. Without one, numbers get
/// the bins that `schema` would draft, and every other cell is a category.
[[nodiscard]] TablePair ReadPair(const TableSource& original, const TableSource& released,
                                 const std::optional<Schema>& schema, bool open, const Roles& roles,
                                 size_t threads, Monitor& monitor);

}  // namespace twofold

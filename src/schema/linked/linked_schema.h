#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "schema/schema.h"

namespace twofold {

/// The most codes that the column of `order_by` may have.
inline constexpr size_t kMostOrderedCodes = 256;

/// Columns that hold the key of an earlier table, in that key's order.
struct Link {
  size_t table = 0;
  std::vector<size_t> columns;
};

/// The unit table, or one of its descendants.
struct PrivateTable {
  std::string name;
  /// Every column. Those of `key` and `links` have the role drop: their cells are never published.
  Schema schema;
  std::vector<size_t> key;
  /// The parent, then any further ancestors that a row names. The unit has none.
  std::vector<Link> links;
  /// For a child: the bins of the number of its rows that a parent has.
  Column count;
  /// The places of the columns that its sequence names: one of its own, and one of its parent's.
  std::optional<size_t> order_by;
  std::optional<size_t> size;

  [[nodiscard]] size_t parent() const { return links[0].table; }
  [[nodiscard]] size_t min_rows() const { return count.bins.front(); }
  [[nodiscard]] size_t max_rows() const { return count.bins.back() - 1; }
  /// The column that tells the first row from the others, and so each row's part in the unit.
  [[nodiscard]] std::optional<size_t> role() const {
    return schema.sequence.first.empty() ? std::nullopt
                                         : std::optional(schema.sequence.first[0].column);
  }
  /// Whether a column belongs to the key or to a link.
  [[nodiscard]] bool Joins(size_t column) const;
};

struct PublicTable {
  std::string name;
  std::vector<std::string> key;
};

/// The public description of linked tables. A person is a row of the unit with all its descendants.
struct LinkedSchema {
  /// What messages call this schema.
  std::string source;
  /// The unit first, and every parent before its children.
  std::vector<PrivateTable> tables;
  std::vector<PublicTable> public_tables;
  /// Tables that the schema names and that are neither private nor public.
  std::vector<std::string> left_out;
  /// Whether the unit and its one child are columns of the same file, in which the key repeats.
  bool one_file = false;

  /// What the receipt calls one unit.
  [[nodiscard]] const std::string& unit_name() const {
    return one_file ? tables[1].schema.unit->name : tables[0].name;
  }
  /// The place of a public table in `public_tables`.
  [[nodiscard]] std::optional<size_t> FindPublic(std::string_view name) const;
  /// What a public table is opened with: `[reading]`, and no columns.
  [[nodiscard]] Schema PublicReading() const { return {.reading = tables[0].schema.reading}; }
  /// "TABLE.COLUMN", or in one file the column's own name.
  [[nodiscard]] std::string NameOf(size_t table, size_t column) const;
};

/// Whether a schema file describes linked tables. `source` names it in messages.
[[nodiscard]] bool IsLinkedSchema(std::string_view toml, const std::string& source);
[[nodiscard]] bool IsLinkedSchemaJson(const Json& json, const std::string& source);

/// Reads a linked schema and checks that its tables form a tree. ResolveRoles completes it.
[[nodiscard]] LinkedSchema ParseLinkedSchema(std::string_view toml, const std::string& source);

/// The same from JSON with the keys of the TOML form.
[[nodiscard]] LinkedSchema LinkedSchemaFromJson(const Json& json, const std::string& source);

/// The count of a child table: a bin for each number, or where they are many, bins that widen.
[[nodiscard]] Column CountBins(size_t min_rows, size_t max_rows);

/// Whether several rows can ascend within one bin of a column.
[[nodiscard]] inline bool AscendsInNumbers(const Column& column) {
  return column.binned() && column.bands.empty();
}
/// For each band, or each value of a category, how many come before it: by their numbers if all
/// have one, and else as they are listed.
[[nodiscard]] std::vector<size_t> RanksOf(const Column& column);
/// How many rows can ascend strictly in a column.
[[nodiscard]] size_t OrderedValues(const Column& column);

}  // namespace twofold

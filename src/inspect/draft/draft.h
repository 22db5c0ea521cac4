#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "input/reader.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// Keys that a column's owner may accept. A draft has them as comments.
struct Suggestion {
  size_t column = 0;
  /// What the data show, and what to do with the keys.
  std::string finding;
  /// Lines of TOML.
  std::string keys;
};

/// A schema read from the data, and so marked.
struct Draft {
  Schema schema;
  /// For each column, a remark for whoever reviews the draft, or nothing.
  std::vector<std::string> remarks;
  std::vector<Suggestion> suggestions;
  /// The [unit] as TOML, or nothing.
  std::string unit;
};

/// What the user says of a table, beyond the roles of its columns.
struct DraftHints {
  /// The spellings of missing.
  std::vector<std::string> missing;
  /// The columns that say whose a row is, which are dropped.
  std::vector<std::string> id;
  /// The fewest people on whom a listed value, code or edge may rest.
  size_t min_count = 10;
  /// A draft that drops every column is not refused, since its owner will describe some by hand.
  bool may_drop_all = false;
};

/// Reads the whole table, in bounded memory. `roles` are applied. A column that no role names and
/// that looks like an identifier or free text is dropped, with a note to `monitor`.
[[nodiscard]] Draft DraftSchema(const TableSource& source, Roles roles, size_t threads,
                                Monitor& monitor, const DraftHints& hints = {});

/// For a private comparison: gives `schema` its `rest` and the `roles`, and drafts the columns that
/// it leaves open, with every value.
void DraftOpenColumns(const TableSource& source, const Roles& roles, size_t threads,
                      Monitor& monitor, Schema& schema);

/// Refuses roles that name a column of a unit's `id`, and makes them drop those columns.
void DropId(const std::vector<std::string>& id, const Schema& schema, Roles& roles);

/// The parts of RenderDraft that a linked draft shares: the opening comment and settings, the
/// `[reading]` table unless it is empty, and the columns, each under `[[heading]]`.
[[nodiscard]] std::string RenderSettings(const Schema& schema);
[[nodiscard]] std::string RenderReading(const ReadOptions& reading);
[[nodiscard]] std::string RenderColumns(const Draft& draft, std::string_view heading);

/// Commented TOML, which ParseSchema reads back as `draft.schema`.
[[nodiscard]] std::string RenderDraft(const Draft& draft);

/// The schema of a receipt's recipe as TOML that is declared. `reading` is how its table was read.
[[nodiscard]] std::string RenderFound(Json schema, const ReadOptions& reading);

}  // namespace twofold

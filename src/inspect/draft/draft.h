#pragma once

#include <string>
#include <vector>

#include "input/reader.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// A schema read from the data, and so marked.
struct Draft {
  Schema schema;
  /// For each column, a remark for whoever reviews the draft, or nothing.
  std::vector<std::string> remarks;
};

/// Reads the whole table, in bounded memory. `roles` are applied. A column that no role names and
/// that looks like an identifier or free text is dropped, with a note to `monitor`.
[[nodiscard]] Draft DraftSchema(const TableSource& source, const Roles& roles, size_t threads,
                                Monitor& monitor);

/// The parts of RenderDraft that a linked draft shares: the opening comment and settings, the
/// `[reading]` table unless it is empty, and the columns, each under `[[heading]]`.
[[nodiscard]] std::string RenderSettings(const Schema& schema);
[[nodiscard]] std::string RenderReading(const ReadOptions& reading);
[[nodiscard]] std::string RenderColumns(const Draft& draft, std::string_view heading);

/// Commented TOML, which ParseSchema reads back as `draft.schema`.
[[nodiscard]] std::string RenderDraft(const Draft& draft);

}  // namespace twofold

#pragma once

#include <string>

#include "input/reader.h"
#include "inspect/review/toml_editor.h"
#include "twofold/monitor.h"

// True counts, which help a table's owner to describe it. They are as secret as its rows.

namespace twofold {

/// Reads a table as a release under `schema` would. For each of the schema's columns that it has,
/// it gives the `name`, the `cells` as pairs of a text and a count, and how those are written.
/// Where a column has many different cells, they are a sample, and `scale` rows stand behind each.
[[nodiscard]] Json CountCells(const TableSource& source, const Schema& schema, size_t threads,
                              Monitor& monitor);

/// The column with these keys, read without the other columns of `schema`.
[[nodiscard]] Column ColumnAlone(const Json& keys, const TomlEditor& schema);

/// The keys that a draft would give a column of this type with these counted cells.
[[nodiscard]] Json DraftDomain(const Json& counted, const Column& column, const TomlEditor& schema);

/// How the counted cells fall into the values or bins of the column at `path`:
///
///     codes                     each with its `name`, its `rows`, and whether it is `rare`
///     unlisted, unlisted_rows   the commonest cells that fit none, and the rows of all of those
///     missing, missing_refused  the rows without a cell, and whether they would stop a release
///     outside                   the rows beyond the outer edges
///     chart                     round `stops` with the `rows` up to the next, and the `edges`
[[nodiscard]] Json HistogramOf(const Json& counted, const Json& path, const TomlEditor& schema);

/// An edge as a schema holds it.
[[nodiscard]] Json EdgeAsJson(int64_t units, const Column& column);

}  // namespace twofold

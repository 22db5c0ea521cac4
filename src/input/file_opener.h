#pragma once

#include <functional>
#include <memory>
#include <string>

#include "input/reader.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// Receives what a reader detected or passed over.
using NoteTaker = std::function<void(const Place&, const Phrase&)>;

/// Tells `monitor` of each note once, however often the table is opened.
[[nodiscard]] NoteTaker NoteOnce(Monitor& monitor);

/// Null for a schema without columns, which says only how a file is read.
[[nodiscard]] inline const Schema* IfColumns(const Schema* schema) {
  return schema != nullptr && (!schema->columns.empty() || schema->rest) ? schema : nullptr;
}

/// Opens one file, passing over the options that its format has no use for. `schema` may be null.
using FileOpener = std::function<std::unique_ptr<TableReader>(
    const ReadOptions& options, const Schema* schema, const NoteTaker& note)>;

}  // namespace twofold

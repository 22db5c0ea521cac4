#pragma once

#include <memory>
#include <string>

#include "files/byte_source.h"
#include "input/file_opener.h"
#include "input/reader.h"
#include "twofold/options.h"

namespace twofold {

/// Reads delimited text in any encoding, compressed or not. A table without rows is an input error,
/// unless it `may_be_empty`.
///
/// `schema` is as for TableSource::open, and `name` is what messages call the table. `note`
/// receives what was detected, when the reader is made and when it is destroyed.
[[nodiscard]] std::unique_ptr<TableReader> CsvReader(std::unique_ptr<ByteSource> bytes,
                                                     const std::string& name,
                                                     const ReadOptions& options,
                                                     const Schema* schema, NoteTaker note,
                                                     bool may_be_empty = false);

}  // namespace twofold

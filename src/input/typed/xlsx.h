#pragma once

#include <filesystem>
#include <string>

#include "input/file_opener.h"
#include "input/reader.h"
#include "output/tables/output_set.h"
#include "output/tables/writer.h"
#include "twofold/options.h"

namespace twofold {

/// The worksheet that `options` names, or the only visible one that has any cells. Titles, headers
/// and footers are found as in a text file.
[[nodiscard]] std::unique_ptr<TableReader> OpenWorksheet(const std::filesystem::path& path,
                                                         const ReadOptions& options,
                                                         const Schema* schema, NoteTaker note);

/// A workbook of one sheet. `name` is what messages call the file.
[[nodiscard]] TableSink XlsxSink(StagedFile& file, const std::string& name);

}  // namespace twofold

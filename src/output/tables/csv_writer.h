#pragma once

#include <memory>

#include "formats/compression.h"
#include "formats/table_writer.h"
#include "output/tables/output_set.h"
#include "twofold/monitor.h"

namespace twofold {

struct CsvStyle {
  char delimiter = ',';
  /// A byte-order mark and CRLF.
  bool excel = false;
  bool escape_formulas = true;
  Compression compression = Compression::kNone;
};

/// Writes the header at once. `file` and `monitor` must outlive the writer.
[[nodiscard]] std::unique_ptr<TableWriter> CsvWriter(const OutputLayout& layout,
                                                     const CsvStyle& style, StagedFile& file,
                                                     Monitor& monitor);

}  // namespace twofold

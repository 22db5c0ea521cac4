#pragma once

#include <filesystem>

#include "formats/table_writer.h"
#include "output/tables/output_set.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// Stages `path` in `outputs` at once, in the format that its extension names. The writer's Finish
/// tells `monitor` how many formulas it escaped.
[[nodiscard]] TableSink FileSink(const std::filesystem::path& path, const WriteOptions& options,
                                 OutputSet& outputs, Monitor& monitor);

/// Where the receipt of a table goes by default. A usage error if `output` is a stream or a device.
[[nodiscard]] std::filesystem::path ReceiptBeside(const std::filesystem::path& output);

}  // namespace twofold

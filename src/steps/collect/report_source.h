#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "files/byte_source.h"
#include "formats/compression.h"

namespace twofold {

/// Bytes that hold report lines or a tally, compressed or not. Opened once.
struct ReportSource {
  /// What messages call it.
  std::string name;
  std::function<std::unique_ptr<ByteSource>()> open;
  /// Whether a person chose it, and so may have chosen a copy of another source by mistake.
  bool is_file = false;
};

using ReportSources = std::vector<ReportSource>;

/// `paths`, with each folder replaced by its files in the order of their names, except those that
/// start with "." or "_". Refuses a file that is there twice, through a link either.
[[nodiscard]] std::vector<std::filesystem::path> ListReportFiles(
    const std::vector<std::filesystem::path>& paths);

/// The files that ListReportFiles finds. "-" is standard input.
[[nodiscard]] ReportSources ReportFiles(const std::vector<std::filesystem::path>& paths);

/// How a file of reports is compressed when it is written, by its extension.
[[nodiscard]] Compression CompressionOfReports(const std::filesystem::path& path);

/// Bytes that the caller keeps alive.
[[nodiscard]] ReportSource ReportBytes(std::string_view bytes, std::string name);

}  // namespace twofold

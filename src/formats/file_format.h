#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "formats/table_info.h"

namespace twofold {

/// The formats of table files other than delimited text.
enum class Format { kParquet, kStata, kSpss, kSqlite, kXlsx };

[[nodiscard]] std::optional<Format> FormatByExtension(const std::filesystem::path& path);

/// For kStata and kSpss.
[[nodiscard]] Dialect DialectOf(Format format);

/// Whether `path` is a standard stream, a pipe or a device.
[[nodiscard]] bool IsStream(const std::filesystem::path& path);

/// Refuses an option that was `given` and cannot take effect on the format of `path`.
void RefuseIdleOption(bool given, std::string_view option, const std::filesystem::path& path);

/// Refuses a delimiter that no text file can have.
void CheckDelimiter(std::optional<char> delimiter, std::string_view option);

}  // namespace twofold

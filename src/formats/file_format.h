#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "formats/table_info.h"
#include "twofold/message.h"

namespace twofold {

/// The formats of table files other than delimited text. Those of SAS are only read.
enum class Format { kParquet, kStata, kSpss, kSqlite, kXlsx, kSas, kSasTransport };

/// Of the formats that are written.
[[nodiscard]] std::optional<Format> FormatByExtension(const std::filesystem::path& path);

/// That of Stata, SPSS or SAS, and otherwise kNone.
[[nodiscard]] Dialect DialectOf(std::optional<Format> format);

/// Whether `path` is a standard stream, a pipe or a device.
[[nodiscard]] bool IsStream(const std::filesystem::path& path);

/// Refuses an option that was `given` and cannot take effect on the format of `path`.
void RefuseIdleOption(bool given, const Phrase& option, const std::filesystem::path& path);

/// Refuses a delimiter that no text file can have.
void CheckDelimiter(std::optional<char> delimiter, const Phrase& option);

}  // namespace twofold

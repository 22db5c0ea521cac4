#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace twofold {

/// Without the white space at either end, no-break and ideographic spaces included.
[[nodiscard]] std::string_view Trim(std::string_view text);

/// Trimmed and in Unicode form NFC. Invalid UTF-8 is only trimmed.
[[nodiscard]] std::string Normalized(std::string_view text);

/// Normalized, and in one letter case.
[[nodiscard]] std::string Folded(std::string_view text);

/// The place of `name` in `names`: exactly, or else the only one that is the same when folded.
[[nodiscard]] std::optional<size_t> FindName(std::string_view name,
                                             std::span<const std::string> names);

/// Advice to append to a message: a line that suggests the one of `names` that `name` is probably
/// a slip for, or nothing.
[[nodiscard]] std::string Suggest(std::string_view name, std::span<const std::string> names);

/// `text` with each control character replaced, so that a label cannot command a terminal.
[[nodiscard]] std::string Printable(std::string_view text);

/// A TOML string, which is also safe to print: quoted, with control characters escaped.
[[nodiscard]] std::string Quoted(std::string_view text);

[[nodiscard]] constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

[[nodiscard]] size_t CountLineEnds(std::string_view text);

}  // namespace twofold

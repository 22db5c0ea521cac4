#pragma once

#include <string_view>

namespace twofold {

/// The separators that are detected.
inline constexpr std::string_view kCommonDelimiters = ",;\t|";

/// How a text file separates its cells. Quotes are always doubled, and a line ends in LF, CRLF or
/// CR.
struct CsvDialect {
  char delimiter = ',';
  /// Whether spaces around cells are layout, as in `a, b, "c"`.
  bool padded = false;

  [[nodiscard]] bool IsPadding(char c) const {
    return padded && (c == ' ' || c == '\t') && c != delimiter;
  }
};

}  // namespace twofold

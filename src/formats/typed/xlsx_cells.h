#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "formats/typed/spelling.h"

// How a worksheet spells places, text and dates.

namespace twofold {

inline constexpr size_t kMaxSheetRows = 1'048'576;
inline constexpr size_t kMaxSheetColumns = 16'384;

/// "A" for column 0, "AA" for column 26.
[[nodiscard]] std::string ColumnLetters(size_t column);
/// The column of a reference such as "AA7", if a worksheet has it.
[[nodiscard]] std::optional<size_t> ColumnOfReference(std::string_view reference);

/// Appends `text` as XML. Characters that XML cannot hold are written as "_x0007_".
void EscapeCellText(std::string_view text, std::string& out);
/// Undoes the "_x0007_" part; the XML parser has undone the rest.
void UnescapeCellText(std::string& text);

/// What a number format makes of a number.
enum class NumberStyle { kNumber, kDate, kTime };
/// `code` is empty for a format that is built in.
[[nodiscard]] NumberStyle StyleOfFormat(int64_t id, std::string_view code);

/// Dates are days since 1900 or 1904. Nothing for one that Excel would show wrongly.
[[nodiscard]] std::optional<double> ToSerial(Instant instant);
[[nodiscard]] Instant FromSerial(double serial, bool from_1904);

}  // namespace twofold

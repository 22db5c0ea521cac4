#include "formats/typed/xlsx_cells.h"

#include <fmt/format.h>

#include <charconv>

namespace twofold {
namespace {

/// Serials of 1970-01-01, of 1900-03-01 and of 10000-01-01.
constexpr double kUnixSerial = 25'569;
constexpr double kFirstSoundSerial = 61;
constexpr double kEndSerial = 2'958'466;

/// The ASCII character that `text` starts by escaping, if it does.
std::optional<char> Escaped(std::string_view text) {
  if (text.size() < 7 || !text.starts_with("_x") || text[6] != '_') return std::nullopt;
  unsigned point = 0;
  const bool hex = std::from_chars(&text[2], &text[6], point, 16).ptr == &text[6];
  return hex && point < 0x80 ? std::optional(static_cast<char>(point)) : std::nullopt;
}

}  // namespace

std::string ColumnLetters(size_t column) {
  return (column < 26 ? "" : ColumnLetters(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

std::optional<size_t> ColumnOfReference(std::string_view reference) {
  size_t number = 0;
  for (const char c : reference.substr(0, 4)) {
    if (c < 'A' || c > 'Z') break;
    number = number * 26 + (c - 'A' + 1);
  }
  return number >= 1 && number <= kMaxSheetColumns ? std::optional(number - 1) : std::nullopt;
}

void EscapeCellText(std::string_view text, std::string& out) {
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto c = static_cast<unsigned char>(text[0]);
    if (c == '&' || c == '<' || c == '>' || c == '\r') {
      out += fmt::format("&#{};", int{c});
    } else if ((c < ' ' && c != '\t' && c != '\n') || text.starts_with("_x")) {
      const bool ordinary = c == '_' && (text.size() < 7 || text[6] != '_');
      out += ordinary ? "_" : fmt::format("_x{:04X}_", int{c});
    } else if (text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF")) {
      out += text[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
      text.remove_prefix(2);
    } else {
      out += text[0];
    }
  }
}

void UnescapeCellText(std::string& text) {
  size_t to = text.find("_x");
  if (to == std::string::npos) return;
  for (size_t from = to; from < text.size(); ++to) {
    const auto escaped = Escaped(std::string_view(text).substr(from));
    text[to] = escaped.value_or(text[from]);
    from += escaped ? 7 : 1;
  }
  text.resize(to);
}

NumberStyle StyleOfFormat(int64_t id, std::string_view code) {
  if (code.empty()) {
    const auto within = [&](int64_t first, int64_t last) { return id >= first && id <= last; };
    if (within(18, 21) || within(32, 35) || within(45, 47)) return NumberStyle::kTime;
    // From 27 on, these are the dates of East Asian editions.
    return within(14, 22) || within(27, 36) || within(50, 58) ? NumberStyle::kDate
                                                              : NumberStyle::kNumber;
  }
  // Letters count unless they are quoted, escaped, or name a colour or locale in brackets.
  std::string letters;
  for (size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (code[i] == '"' || (code[i] == '[' && code.substr(i + 1, 1) != "h")) {
      i = std::min(code.find(code[i] == '"' ? '"' : ']', i + 1), code.size());
    } else {
      letters += code[i];
    }
  }
  letters = AsciiLower(letters);
  const auto has = [&](const char* any) { return letters.find_first_of(any) != letters.npos; };
  if (has("#?") || letters.starts_with("general")) return NumberStyle::kNumber;
  if (has("yd")) return NumberStyle::kDate;
  if (has("hs")) return NumberStyle::kTime;
  return has("m") && !has("0") ? NumberStyle::kDate : NumberStyle::kNumber;
}

std::optional<double> ToSerial(Instant instant) {
  const double seconds =
      static_cast<double>(instant.seconds) + static_cast<double>(instant.nanos) / kNanosPerSecond;
  const double serial = seconds / kSecondsPerDay + kUnixSerial;
  return serial >= kFirstSoundSerial && serial < kEndSerial ? std::optional(serial) : std::nullopt;
}

Instant FromSerial(double serial, bool from_1904) {
  // Excel counts a 29 February 1900 that never was.
  serial += from_1904 ? 1462 : serial < kFirstSoundSerial - 1 ? 1 : 0;
  return Instant::FromSeconds((serial - kUnixSerial) * kSecondsPerDay);
}

}  // namespace twofold

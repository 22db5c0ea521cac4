#include "formats/typed/xlsx_cells.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <charconv>

namespace twofold {
namespace {

/// Serials of 1970-01-01, of 1900-03-01 and of 10000-01-01.
constexpr double kUnixSerial = 25'569;
constexpr double kFirstSoundSerial = 61;
constexpr double kEndSerial = 2'958'466;

constexpr size_t kEscapeLength = std::string_view("_x0007_").size();

/// The UTF-16 unit that `text` starts by escaping, or -1.
int32_t EscapedUnit(std::string_view text) {
  if (text.size() < kEscapeLength || !text.starts_with("_x") || text[6] != '_') return -1;
  uint16_t unit = 0;
  return std::from_chars(&text[2], &text[6], unit, 16).ptr == &text[6] ? unit : -1;
}

/// Whether `code` starts with hours, minutes or seconds in brackets, which count on past a day.
bool IsElapsed(std::string_view code) {
  const std::string inside = AsciiLower(code.substr(1, code.find(']') - 1));
  return inside.find_first_of("hms") == 0 && inside.find_first_not_of(inside[0]) == inside.npos;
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
  if (text.find("_x") == std::string::npos) return;
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    int32_t point = EscapedUnit(rest);
    size_t length = kEscapeLength;
    // A character beyond U+FFFF is a pair of surrogates. One alone stays as it is written.
    if (point >> 10 == 0xD800 >> 10) {
      if (const int32_t low = EscapedUnit(rest.substr(length)); low >> 10 == 0xDC00 >> 10) {
        point = 0x10000 + (point & 0x3FF) * 0x400 + (low & 0x3FF);
        length *= 2;
      }
    }
    if (point < 0 || !utf8proc_codepoint_valid(point)) {
      plain += rest[0];
      length = 1;
    } else {
      std::array<utf8proc_uint8_t, 4> bytes{};
      plain.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
    }
    rest.remove_prefix(length);
  }
  text = std::move(plain);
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
    } else if (code[i] == '[' && IsElapsed(code.substr(i))) {
      return NumberStyle::kTime;
    } else if (code[i] == '"' || code[i] == '[') {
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

#include "formats/charset.h"

#include <uchardet.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <set>

#include "core/text.h"

namespace twofold {
namespace {

/// What spreadsheets and older programs save, the likeliest first.
constexpr std::array kCommonEncodings = {
    "WINDOWS-1252", "GB18030",      "WINDOWS-1250", "WINDOWS-1251", "CP932",
    "CP949",        "BIG5",         "WINDOWS-1253", "WINDOWS-1254", "WINDOWS-1255",
    "WINDOWS-1256", "WINDOWS-1257", "CP874",        "MACINTOSH",    "CP850",
    "ISO-8859-2",   "ISO-8859-15",  "KOI8-R",       "CP866",        "EUC-JP"};
constexpr size_t kMaxPhrases = 2000;

bool IsHigh(char c) { return static_cast<unsigned char>(c) >= 0x80; }

/// The distinct stretches between separators that go beyond ASCII, one to a line. A table repeats
/// a few labels, which would skew letter frequencies.
std::string Phrases(std::string_view sample) {
  std::set<std::string_view> phrases;
  for (size_t start = 0; start < sample.size() && phrases.size() < kMaxPhrases;) {
    const size_t end = std::min(sample.find_first_of(",;\t\"\r\n", start), sample.size());
    const std::string_view phrase = sample.substr(start, end - start);
    if (AsciiLength(phrase) < phrase.size()) phrases.insert(phrase);
    start = end + 1;
  }
  std::string lines;
  for (const std::string_view phrase : phrases) lines.append(phrase).push_back('\n');
  return lines;
}

/// Also true of UTF-8 with a few damaged bytes, which another encoding would garble throughout.
bool IsMostlyUtf8(std::string_view text) {
  size_t good = 0;
  size_t bad = 0;
  while (true) {
    const size_t length = Utf8Length(text);
    good += std::ranges::count_if(text.substr(0, length), IsHigh);
    if (length == text.size()) return bad == 0 || good >= 4 * bad;
    ++bad;
    text.remove_prefix(length + 1);
  }
}

/// Empty if `text` is not in that encoding.
std::string Decode(std::string_view text, const std::string& encoding) {
  Converter converter(encoding);
  std::string decoded;
  if (converter.known()) converter.Convert(text, /*last=*/true, decoded);
  return Utf8Length(decoded) == decoded.size() ? decoded : "";
}

size_t CountExpected(std::string_view lines, std::span<const std::string> expected) {
  size_t count = 0;
  for (size_t start = 0; start < lines.size();) {
    const size_t end = std::min(lines.find_first_of("\n|", start), lines.size());
    if (std::ranges::binary_search(expected, Folded(lines.substr(start, end - start)))) ++count;
    start = end + 1;
  }
  return count;
}

/// uchardet's answer, widened to the Windows code page that extends it.
std::string AskUchardet(std::string_view text) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), text.data(), text.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  if (name == "SHIFT_JIS") return "CP932";
  if (name == "EUC-KR" || name == "UHC") return "CP949";
  if (name == "ISO-8859-9") return "WINDOWS-1254";
  return name == "TIS-620" || name == "ISO-8859-11" ? "CP874" : name;
}

/// Whether the bytes beyond ASCII pair up as GB 2312's punctuation and commonest characters.
bool IsCommonChinese(std::string_view text) {
  size_t common = 0;
  size_t other = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    if (!IsHigh(text[i])) continue;
    const auto lead = static_cast<unsigned char>(text[i]);
    const auto trail = static_cast<unsigned char>(text[++i]);
    const bool in_rows = (lead >= 0xB0 && lead <= 0xD7) || (lead >= 0xA1 && lead <= 0xA3);
    ++(in_rows && trail >= 0xA1 ? common : other);
  }
  return common >= 2 && common >= 9 * other;
}

/// Whether `text` reads as a Western European language in Windows-1252: accents come singly or in
/// pairs, no symbol stands inside a word, and no capital follows a small letter.
bool IsWestern(std::string_view text) {
  const auto is_small = [](unsigned char c) { return (c >= 'a' && c <= 'z') || c >= 0xDF; };
  const auto is_letter = [&](unsigned char c) {
    return is_small(c) || (c >= 'A' && c <= 'Z') || (c >= 0xC0 && c != 0xD7);
  };
  constexpr std::string_view kInsideWords = "\x85\x8C\x92\x96\x97\x9C\xA0\xAD\xB4\xB7";
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (!IsHigh(text[i])) continue;
    const auto c = static_cast<unsigned char>(text[i]);
    if (IsHigh(text[i - 1]) && IsHigh(text[i + 1]) && is_letter(c)) return false;
    if (!is_letter(text[i - 1]) || kInsideWords.find(text[i]) != std::string_view::npos) continue;
    if (is_letter(c) ? is_small(text[i - 1]) && !is_small(c) : is_letter(text[i + 1])) return false;
  }
  return true;
}

}  // namespace

Converter::Converter(const std::string& encoding)
    : handle_(iconv_open("UTF-8", encoding.c_str())) {}

Converter::~Converter() {
  if (known()) iconv_close(handle_);
}

bool Converter::known() const { return reinterpret_cast<intptr_t>(handle_) != -1; }

size_t Converter::Convert(std::string_view bytes, bool last, std::string& out) {
  auto* in = const_cast<char*>(bytes.data());
  size_t left = bytes.size();
  std::array<char, 4096> piece;
  while (left > 0) {
    char* end = piece.data();
    size_t room = piece.size();
    const int failure = iconv(handle_, &in, &left, &end, &room) == SIZE_MAX ? errno : 0;
    out.append(piece.data(), end);
    if (failure == EINVAL && !last) break;
    if (failure == 0 || failure == E2BIG) continue;
    out += '\xFF';
    ++in;
    --left;
  }
  if (last) {
    // Some converters hold a letter back, in case an accent follows.
    char* end = piece.data();
    size_t room = piece.size();
    iconv(handle_, nullptr, nullptr, &end, &room);
    out.append(piece.data(), end);
  }
  return bytes.size() - left;
}

size_t AsciiLength(std::string_view text) {
  size_t length = 0;
  for (std::array<uint64_t, 4> words; length + sizeof words <= text.size();
       length += sizeof words) {
    std::memcpy(words.data(), text.data() + length, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080) != 0) break;
  }
  while (length < text.size() && !IsHigh(text[length])) ++length;
  return length;
}

size_t Utf8Length(std::string_view text) {
  size_t length = 0;
  while (length < text.size()) {
    if (!IsHigh(text[length])) {
      length += AsciiLength(text.substr(length));
      continue;
    }
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()) + length,
                         static_cast<utf8proc_ssize_t>(text.size() - length), &character);
    if (size <= 0) break;
    length += size;
  }
  return length;
}

std::string GuessEncoding(std::string_view sample, std::span<const std::string> expected) {
  const std::string phrases = Phrases(sample);
  if (IsMostlyUtf8(phrases)) return "UTF-8";

  std::string best;
  size_t most = 0;
  for (const char* encoding : kCommonEncodings) {
    const size_t count = expected.empty() ? 0 : CountExpected(Decode(phrases, encoding), expected);
    if (count > most) best = encoding;
    most = std::max(most, count);
  }
  if (most > 0) return best;

  // uchardet is trained on prose. On a few labels it mistakes the two commonest cases.
  const std::string guess = AskUchardet(phrases);
  const bool usable = !guess.empty() && guess != "UTF-8" && !Decode(phrases, guess).empty();
  if (usable && (guess == "CP932" || guess == "CP949" || guess == "BIG5" || guess == "EUC-JP")) {
    return guess;
  }
  if (IsCommonChinese(phrases) && !Decode(phrases, "GB18030").empty()) return "GB18030";
  const bool western = IsWestern(phrases) && !Decode(phrases, "WINDOWS-1252").empty();
  return usable && !western ? guess : "WINDOWS-1252";
}

}  // namespace twofold

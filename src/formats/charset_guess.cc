#include <uchardet.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "core/text.h"
#include "formats/charset.h"

namespace twofold {
namespace {

/// What spreadsheets and older programs save, the likeliest first.
constexpr std::array kCommonEncodings = {
    "WINDOWS-1252", "GB18030",      "WINDOWS-1250", "WINDOWS-1251", "CP932",
    "CP949",        "BIG5",         "WINDOWS-1253", "WINDOWS-1254", "WINDOWS-1255",
    "WINDOWS-1256", "WINDOWS-1257", "CP874",        "MACINTOSH",    "CP850",
    "ISO-8859-2",   "ISO-8859-15",  "KOI8-R",       "CP866",        "EUC-JP"};

struct Alphabet {
  const char* encoding;
  /// Its small letters beyond ASCII.
  std::string_view letters;
};

/// Languages written in Latin letters, whose code pages all look alike. The first that fits wins.
constexpr std::array kAlphabets = {Alphabet{"WINDOWS-1252", "àâæçéèêëîïôœùûüÿ"},
                                   Alphabet{"WINDOWS-1252", "áéíñóúüàèòçï"},
                                   Alphabet{"WINDOWS-1252", "áàâãçéêíóôõúü"},
                                   Alphabet{"WINDOWS-1252", "àèéìòóù"},
                                   Alphabet{"WINDOWS-1252", "åäæöøüéß"},
                                   Alphabet{"WINDOWS-1254", "âçğıîöşûü\u0307"},
                                   Alphabet{"WINDOWS-1252", "áðéíóúýþæöø"},
                                   Alphabet{"WINDOWS-1250", "áčďéěíňóřšťúůýž"},
                                   Alphabet{"WINDOWS-1250", "áäčďéíĺľňóôŕšťúýž"},
                                   Alphabet{"WINDOWS-1250", "ąćęłńóśźż"},
                                   Alphabet{"WINDOWS-1250", "áéíóöőúüű"},
                                   Alphabet{"WINDOWS-1250", "čćđšž"},
                                   Alphabet{"WINDOWS-1250", "ăâîşţ"},
                                   Alphabet{"WINDOWS-1257", "ąčęėįšųūž"},
                                   Alphabet{"WINDOWS-1257", "āčēģīķļņšūž"},
                                   Alphabet{"ISO-8859-2", "ąćęłńóśźż"},
                                   Alphabet{"ISO-8859-2", "áčďéěíňóřšťúůýž"},
                                   Alphabet{"MACINTOSH", "àâæçéèêëîïôœùûüÿáíñóúäößãõåø"},
                                   Alphabet{"CP850", "àâæçéèêëîïôùûüÿáíñóúäößãõåø"}};
constexpr size_t kMaxPhrases = 2000;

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

/// Whether `text` decodes to words of `alphabet`, with at least one letter beyond ASCII.
bool Fits(std::string_view text, const Alphabet& alphabet) {
  constexpr std::string_view kSymbols = "€£¥°ºª§«»‘’“”„–—…¿¡·×±©®™\u00A0";
  const std::string decoded = Folded(Decode(text, alphabet.encoding));
  const auto is_letter = [&](size_t i) {
    return i < decoded.size() && decoded[i] >= 'a' && decoded[i] <= 'z';
  };
  bool any = false;
  for (size_t i = 0; i < decoded.size();) {
    const size_t start = i++;
    if (!IsHigh(decoded[start])) continue;
    while (i < decoded.size() && (decoded[i] & 0xC0) == 0x80) ++i;
    const std::string_view character = std::string_view(decoded).substr(start, i - start);
    const bool letter = alphabet.letters.find(character) != std::string_view::npos;
    const bool in_word = is_letter(start - 1) && is_letter(i) && character != "’";
    if (!letter && (in_word || kSymbols.find(character) == std::string_view::npos)) return false;
    any = any || letter;
  }
  return any;
}

}  // namespace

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

  // uchardet is trained on prose. On a few labels it often errs, so its answer is checked.
  std::string guess = AskUchardet(phrases);
  const bool usable = !guess.empty() && guess != "UTF-8" && !Decode(phrases, guess).empty();
  if (usable && (guess == "CP932" || guess == "CP949" || guess == "BIG5" || guess == "EUC-JP")) {
    return guess;
  }
  if (IsCommonChinese(phrases) && !Decode(phrases, "GB18030").empty()) return "GB18030";
  const bool western = IsWestern(phrases) && !Decode(phrases, "WINDOWS-1252").empty();
  // Names from several Western countries fit no one alphabet, and may fit an Eastern one by chance.
  const bool agreed = western && (guess == "WINDOWS-1252" || guess == "ISO-8859-1");
  for (const Alphabet& alphabet : kAlphabets) {
    if (agreed && alphabet.encoding == std::string_view("WINDOWS-1250")) break;
    if (Fits(phrases, alphabet)) return alphabet.encoding;
  }
  return usable && !western ? guess : "WINDOWS-1252";
}

}  // namespace twofold

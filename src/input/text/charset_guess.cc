#include "input/text/charset_guess.h"

#include <uchardet.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <set>

#include "formats/charset.h"

namespace twofold {
namespace {

// A guess reads so many lines that bring a new phrase, or so many bytes of phrases.
constexpr size_t kGuessLines = 200;
constexpr size_t kGuessBytes = size_t{8} << 10;

/// A name that uchardet gives, and the Windows code page to read in its place.
struct CodePage {
  std::string_view guess;
  const char* windows;
  /// If set, only where the text has bytes from 0x80 to 0x9F, or only where it has none. ISO pages
  /// have no letters there, and DOS and Mac pages have their commonest.
  std::optional<bool> low_bytes;
};

constexpr auto kCodePages = std::to_array<CodePage>({{"", "WINDOWS-1252"},
                                                     {"ASCII", "WINDOWS-1252"},
                                                     {"ISO-8859-1", "WINDOWS-1252"},
                                                     {"ISO-8859-9", "WINDOWS-1254"},
                                                     {"ISO-8859-11", "CP874"},
                                                     {"TIS-620", "CP874"},
                                                     {"SHIFT_JIS", "CP932"},
                                                     {"EUC-KR", "CP949"},
                                                     {"UHC", "CP949"},
                                                     {"ISO-8859-2", "WINDOWS-1250", true},
                                                     {"ISO-8859-7", "WINDOWS-1253", true},
                                                     {"ISO-8859-15", "WINDOWS-1252", true},
                                                     {"IBM852", "WINDOWS-1252", false},
                                                     {"IBM865", "WINDOWS-1252", false},
                                                     {"MAC-CENTRALEUROPE", "WINDOWS-1252", false}});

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

std::string AskUchardet(std::string_view text) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), text.data(), text.size());
  uchardet_data_end(detector.get());
  const std::string name = uchardet_get_charset(detector.get());
  const auto* page = std::ranges::find(kCodePages, name, &CodePage::guess);
  const bool low = std::ranges::any_of(text, [](unsigned char c) { return c >> 5 == 4; });
  return page != kCodePages.end() && page->low_bytes.value_or(low) == low ? page->windows : name;
}

}  // namespace

std::vector<std::string> Phrases(std::string_view text, std::string_view separators) {
  std::vector<std::string> phrases;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    const std::string_view phrase = text.substr(start, end - start);
    if (AsciiLength(phrase) < phrase.size()) phrases.emplace_back(phrase);
    start = end + 1;
  }
  return phrases;
}

void EncodingSample::Add(std::vector<std::string> line) {
  std::ranges::sort(line);
  line.erase(std::unique(line.begin(), line.end()), line.end());
  size_t rarest = SIZE_MAX;
  for (const std::string& phrase : line) rarest = std::min(rarest, ++counts_[phrase]);
  if (rarest == 1) ++new_lines_;
  if (rarest <= 2) lines_.push_back(std::move(line));
}

bool EncodingSample::full() const { return new_lines_ > kGuessLines; }

std::string EncodingSample::Guess(size_t without) const {
  std::set<std::string_view> phrases;
  size_t bytes = 0;
  size_t used = 0;
  for (size_t l = 0; l < lines_.size() && used < kGuessLines && bytes < kGuessBytes; ++l) {
    if (l == without) continue;
    const size_t before = bytes;
    for (const std::string& phrase : lines_[l]) {
      if (bytes < kGuessBytes && phrases.insert(phrase).second) bytes += phrase.size();
    }
    if (bytes > before) ++used;
  }
  std::string text;
  for (const std::string_view phrase : phrases) text.append(phrase).push_back('\n');
  return !text.empty() && IsMostlyUtf8(text) ? "UTF-8" : AskUchardet(text);
}

}  // namespace twofold

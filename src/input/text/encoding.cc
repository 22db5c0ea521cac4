#include "input/text/encoding.h"

#include <fmt/ranges.h>
#include <uchardet.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/charset.h"

namespace twofold {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSampleBytes = size_t{1} << 20;
constexpr size_t kLeadBytes = 256;

struct Mark {
  std::string_view bytes;
  const char* encoding;
};

constexpr std::array kMarks = {
    Mark{"\xEF\xBB\xBF", "UTF-8"},      Mark{"\xFF\xFE\0\0"sv, "UTF-32LE"},
    Mark{"\0\0\xFE\xFF"sv, "UTF-32BE"}, Mark{"\xFF\xFE", "UTF-16LE"},
    Mark{"\xFE\xFF", "UTF-16BE"},       Mark{"\x84\x31\x95\x33", "GB18030"}};

/// uchardet's guess. It sees each different cell beyond ASCII once, because a table repeats a few
/// labels, which would skew the frequencies of letters.
std::string GuessEncoding(std::string_view text) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  std::set<std::string_view> cells;
  while (!text.empty()) {
    const std::string_view cell = text.substr(0, text.find_first_of(",;\t\"\r\n"));
    if (AsciiLength(cell) < cell.size()) cells.insert(cell);
    text.remove_prefix(std::min(text.size(), cell.size() + 1));
  }
  const std::string sample = fmt::format("{}\n", fmt::join(cells, "\n"));
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  const std::string guess = uchardet_get_charset(detector.get());
  // As in a browser, Latin-1 means the code page of Windows, which adds letters such as € to it.
  return guess.empty() || guess == "ISO-8859-1" ? "WINDOWS-1252" : guess;
}

/// `top` may end inside a character.
bool IsUtf8BeyondAscii(std::string_view top) {
  top = top.substr(0, top.find_last_of("\r\n"));
  return AsciiLength(top) < top.size() && Utf8Length(top) == top.size();
}

/// iconv's name for an encoding that people may spell as Python, R or Windows does.
std::string IconvName(const std::string& given) {
  std::string plain;
  for (const unsigned char c : given) {
    if (std::isalnum(c) != 0) plain += static_cast<char>(std::toupper(c));
  }
  if (plain == "UTF8" || plain == "UTF8SIG" || plain == "UTF8BOM") return "UTF-8";
  if (plain.starts_with("UTF")) return "UTF-" + plain.substr(3);
  if (plain.starts_with("LATIN")) return plain;
  if (plain == "GB2312" || plain == "GBK") return "GB18030";
  return plain == "MACROMAN" ? "MACINTOSH" : given;
}

}  // namespace

Decoder::Decoder(std::unique_ptr<ByteSource> source, const std::optional<std::string>& encoding,
                 const Schema* schema, const std::string& name)
    : source_(std::move(source)), name_(name), drafting_(schema == nullptr) {
  const std::string_view top = source_.Peek(4);
  const auto* mark = std::ranges::find_if(kMarks, [&](Mark m) { return top.starts_with(m.bytes); });
  const bool marked = mark != kMarks.end();
  const std::string evident = marked ? mark->encoding : "";
  if (marked) source_.Skip(mark->bytes.size());
  if (!encoding) {
    if (marked) Use(evident);
    if (converter_) detected_ = evident;
    return;
  }
  const std::string given = IconvName(*encoding);
  // iconv reads what follows a slash as permission to drop characters.
  if (given.empty() || given.find('/') != std::string::npos || !Converter(given).known()) {
    FailUsage("{}: {} is unknown.\nUse a name such as utf-8, utf-16, gbk or cp1252.",
              Option("encoding"), Quoted(*encoding));
  }
  if (marked && !evident.starts_with(given)) {
    FailInput(
        "{} begins with the byte-order mark of {}.\nLeave out {}, and `encoding` under [reading] "
        "in the schema.",
        name, evident, Option("encoding"));
  }
  // A schema outlives the file that it was drafted from, and a code page garbles UTF-8 silently.
  if (schema != nullptr && schema->reading.encoding == encoding && !given.starts_with("UTF") &&
      IsUtf8BeyondAscii(source_.Peek(kSampleBytes))) {
    FailInput(
        "{} seems to be in UTF-8, and {} says {}.\nPass {} utf-8, or remove `encoding` under "
        "[reading].",
        name, schema->source, Quoted(*encoding), Option("encoding"));
  }
  Use(evident.starts_with(given) ? evident : given);
}

Decoder::~Decoder() = default;

size_t Decoder::Read(char* out, size_t size) {
  if (converter_) return converter_->Read(source_, out, size);
  const size_t count = source_.Read(out, size);
  const std::string_view bytes(out, count);
  if (decided_) return count;
  const size_t ascii = AsciiLength(bytes);
  lead_ += bytes.substr(0, ascii).substr(ascii - std::min(ascii, kLeadBytes));
  lead_.erase(0, lead_.size() - std::min(lead_.size(), kLeadBytes));
  if (ascii == count) return count;
  source_.Unread(bytes.substr(ascii));
  CheckUtf8();
  return ascii + Read(out + ascii, size - ascii);
}

void Decoder::CheckUtf8() {
  decided_ = true;
  const std::string_view ahead = source_.Peek(kSampleBytes);
  // RequireText names the line of a flaw further down.
  const std::string_view line = ahead.substr(0, ahead.find_first_of("\r\n"));
  if (Utf8Length(line) == line.size() || line.size() == kSampleBytes) return;
  const std::string guess = GuessEncoding(lead_ + std::string(ahead));
  if (guess == "UTF-8") return;
  if (!drafting_ || !Converter(guess).known()) {
    FailInput(In(name_),
              "the text is not in UTF-8, and seems to be in {0}.\nIf that is right, pass {1} {0}, "
              "or "
              "set `encoding` under [reading] in the schema.",
              guess, Option("encoding"));
  }
  guessed_ = true;
  Use(detected_ = guess);
}

void Decoder::Use(const std::string& encoding) {
  decided_ = true;
  if (encoding != "UTF-8") converter_ = std::make_unique<Converter>(encoding);
}

void RequireText(std::string_view text, const std::string& name, uint64_t line) {
  const size_t nul = text.find('\0');
  const size_t bad = std::min(nul, Utf8Length(text));
  if (bad == text.size()) return;
  FailInput(AtLine(name, line + CountLineEnds(text.substr(0, bad))), "{}",
            bad == nul ? Say("there is a zero byte, so this is not a text table.\nIf it is one, "
                             "name its encoding with {}, such as utf-16le.",
                             Option("encoding"))
                       : Say("the text is not in the encoding of the rest of the file, or the one "
                             "given.\nName the right one with {}, or save the file as UTF-8.",
                             Option("encoding")));
}

}  // namespace twofold

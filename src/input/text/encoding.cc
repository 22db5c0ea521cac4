#include "input/text/encoding.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/fail.h"
#include "base/text.h"
#include "formats/charset.h"
#include "input/text/charset_guess.h"
#include "input/text/guess_check.h"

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

/// UTF-16 without a mark shows in the zeros that fill out its separators and line ends.
std::string UnmarkedUtf16(std::string_view top) {
  std::array<size_t, 2> zeros{};
  for (size_t i = 0; i < top.size(); ++i) zeros[i % 2] += top[i] == '\0' ? 1 : 0;
  if (zeros[0] + zeros[1] < std::max<size_t>(2, top.size() / 32)) return "";
  return zeros[1] > 4 * zeros[0] ? "UTF-16LE" : zeros[0] > 4 * zeros[1] ? "UTF-16BE" : "";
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
    : source_(std::move(source)), name_(name) {
  const std::string_view top = source_.Peek(4096);
  const auto* mark = std::ranges::find_if(kMarks, [&](Mark m) { return top.starts_with(m.bytes); });
  const bool marked = mark != kMarks.end();
  const std::string evident = marked ? mark->encoding : UnmarkedUtf16(top);
  if (marked) source_.Skip(mark->bytes.size());
  if (!encoding) {
    if (!evident.empty()) Use(evident);
    if (converter_) detected_ = evident;
    evident_ = decided_;
    if (!decided_ && IsDeclared(schema)) declared_ = *schema;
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
  if (converter_) {
    return converter_->Read(source_, out, size, [this](std::string_view bytes, bool last) {
      if (check_) check_->Add(bytes, last);
    });
  }
  const size_t count = source_.Read(out, size);
  const std::string_view bytes(out, count);
  if (decided_) return count;
  const size_t ascii = AsciiLength(bytes);
  lead_ += bytes.substr(0, ascii).substr(ascii - std::min(ascii, kLeadBytes));
  lead_.erase(0, lead_.size() - std::min(lead_.size(), kLeadBytes));
  if (ascii == count) return count;
  source_.Unread(bytes.substr(ascii));
  Guess();
  return ascii + Read(out + ascii, size - ascii);
}

void Decoder::Guess() {
  const std::string_view ahead = source_.Peek(kSampleBytes);
  std::string text = lead_ + std::string(ahead);
  // A line that is cut short may end inside a character.
  if (const size_t end = ahead.find_last_of("\r\n");
      ahead.size() == kSampleBytes && end != std::string_view::npos) {
    text.resize(lead_.size() + end);
  }
  EncodingSample sample;
  for (const std::string& line : Phrases(text, "\r\n")) {
    if (!sample.full()) sample.Add(Phrases(line));
  }
  const std::string guess = sample.Guess();
  Use(guess);
  // UTF-8 needs no check: all of the text must fit it, and so does the text without any one line.
  if (!converter_) return;
  detected_ = guess;
  if (!declared_) return;
  check_ = std::make_unique<GuessCheck>(guess, *declared_, name_);
  check_->Add(lead_, /*last=*/false);
}

void Decoder::Use(const std::string& encoding) {
  decided_ = true;
  if (encoding == "UTF-8") return;
  converter_ = std::make_unique<Converter>(encoding);
  if (converter_->known()) return;
  FailInput(
      "{}: the text seems to be in {}, which iconv does not know by that name.\nName its encoding "
      "with {}.",
      name_, encoding, Option("encoding"));
}

void RequireText(std::string_view text, const std::string& name, uint64_t line) {
  const size_t nul = text.find('\0');
  const size_t bad = std::min(nul, Utf8Length(text));
  if (bad == text.size()) return;
  FailInput("{}, line {}: {}", name, line + CountLineEnds(text.substr(0, bad)),
            bad == nul
                ? fmt::format("there is a zero byte, so this is not a text table.\nIf it is one, "
                              "name its encoding with {}, such as utf-16.",
                              Option("encoding"))
                : fmt::format("the text is not in the encoding of the rest of the file, or the one "
                              "given.\nName the right one with {}, or save the file as UTF-8.",
                              Option("encoding")));
}

}  // namespace twofold

#include "formats/encoding.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/fail.h"
#include "core/text.h"
#include "formats/charset.h"
#include "formats/csv/plain_tokenizer.h"

namespace twofold {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSampleBytes = size_t{1} << 20;
constexpr size_t kConvertBytes = size_t{1} << 16;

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

/// The schema's names and values that go beyond ASCII, cut where a sample is cut.
std::vector<std::string> ExpectedTexts(const Schema& schema) {
  std::vector<std::string> texts;
  const auto add = [&](std::string_view text) {
    if (AsciiLength(text) == text.size()) return;
    for (size_t start = 0; start < text.size();) {
      const size_t end = std::min(text.find_first_of(",;|\t\"\r\n", start), text.size());
      const std::string_view piece = text.substr(start, end - start);
      if (AsciiLength(piece) < piece.size()) texts.push_back(Folded(piece));
      start = end + 1;
    }
  };
  for (const Column& column : schema.columns) {
    add(column.name);
    std::ranges::for_each(column.values, add);
  }
  std::ranges::sort(texts);
  return texts;
}

}  // namespace

Decoder::Decoder(std::unique_ptr<ByteSource> source, const std::optional<std::string>& encoding,
                 const Schema* schema, const std::string& name)
    : source_(std::move(source)) {
  const std::string_view top = source_.Peek(4096);
  const auto* mark = std::ranges::find_if(kMarks, [&](Mark m) { return top.starts_with(m.bytes); });
  const bool marked = mark != kMarks.end();
  const std::string evident = marked ? mark->encoding : UnmarkedUtf16(top);
  if (marked) source_.Skip(mark->bytes.size());
  if (!encoding) {
    if (!evident.empty()) Use(evident);
    if (converter_) detected_ = evident;
    if (!decided_ && schema != nullptr) expected_ = ExpectedTexts(*schema);
    return;
  }
  const std::string given = IconvName(*encoding);
  // iconv reads what follows a slash as permission to drop characters.
  if (given.empty() || given.find('/') != std::string::npos || !Converter(given).known()) {
    FailUsage("--encoding: {} is unknown.\nUse a name such as utf-8, utf-16, gbk or cp1252.",
              Quoted(*encoding));
  }
  if (marked && !evident.starts_with(given)) {
    FailInput("{} begins with the byte-order mark of {}.\nLeave out --encoding.", name, evident);
  }
  Use(evident.starts_with(given) ? evident : given);
}

Decoder::~Decoder() = default;

size_t Decoder::Read(char* out, size_t size) {
  if (converter_) return ReadConverted(out, size);
  const size_t count = source_.Read(out, size);
  const std::string_view bytes(out, count);
  const size_t ascii = decided_ ? count : AsciiLength(bytes);
  if (ascii == count) return count;

  source_.Unread(bytes.substr(ascii));
  // The sample takes in the start of the first word, and ends with a whole line.
  const size_t context = std::min<size_t>(ascii, 256);
  std::string sample(bytes.substr(ascii - context, context));
  sample += source_.Peek(kSampleBytes);
  if (const size_t end = sample.find_last_of("\r\n");
      sample.size() >= kSampleBytes && end != std::string::npos && end > context) {
    sample.resize(end);
  }
  const std::string guess = GuessEncoding(sample, expected_);
  Use(guess);
  if (converter_) detected_ = guess;
  return ascii + Read(out + ascii, size - ascii);
}

void Decoder::Use(const std::string& encoding) {
  decided_ = true;
  if (encoding == "UTF-8") return;
  converter_ = std::make_unique<Converter>(encoding);
  if (!converter_->known()) FailSystem("this system's iconv cannot read {}.", encoding);
}

size_t Decoder::ReadConverted(char* out, size_t size) {
  size_t done = 0;
  while (true) {
    const size_t copied = converted_.copy(out + done, size - done, served_);
    served_ += copied;
    done += copied;
    if (done == size) return done;
    converted_.clear();
    served_ = 0;
    const std::string_view bytes = source_.Peek(kConvertBytes);
    source_.Skip(converter_->Convert(bytes, bytes.size() < kConvertBytes, converted_));
    if (bytes.empty() && converted_.empty()) return done;
  }
}

void RequireText(std::string_view text, const std::string& name, uint64_t line) {
  const size_t nul = text.find('\0');
  const size_t bad = std::min(nul, Utf8Length(text));
  if (bad == text.size()) return;
  FailInput("{}, line {}: {}", name, line + CountLineEnds(text.substr(0, bad)),
            bad == nul ? "there is a zero byte, so this is not a text table.\nIf it is one, name "
                         "its encoding with --encoding, such as utf-16."
                       : "the text is not in the encoding of the rest of the file, or the one "
                         "given.\nName the right one with --encoding, or save the file as UTF-8.");
}

}  // namespace twofold

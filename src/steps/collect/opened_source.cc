#include "steps/collect/opened_source.h"

#include "base/json.h"
#include "formats/charset.h"
#include "formats/compression.h"
#include "steps/plan/plan_io.h"
#include "steps/tally/tally_io.h"

namespace twofold {
namespace {

constexpr size_t kHeadBytes = 4096;

/// Text that begins with a byte-order mark of UTF-16, as UTF-8.
class FromUtf16 : public ByteSource {
 public:
  explicit FromUtf16(std::unique_ptr<Lookahead> bytes) : bytes_(std::move(bytes)) {}
  size_t Read(char* out, size_t size) override { return converter_.Read(*bytes_, out, size); }
  [[nodiscard]] double progress() const override { return bytes_->progress(); }

 private:
  std::unique_ptr<Lookahead> bytes_;
  Converter converter_{"UTF-16"};
};

/// Whether `head` starts with more than a line of one JSON value, or with a stored file's keys.
/// Report lines, the common case, then need not be read to their end first.
bool MayBeStored(std::string_view head) {
  const std::string_view line = head.substr(0, head.find_first_of("\r\n"));
  return line == "{" || line.find("\"kind\"") != std::string_view::npos ||
         line.find("\"crossings\"") != std::string_view::npos;
}

std::string_view PeekAll(Lookahead& bytes) {
  size_t size = kHeadBytes;
  while (bytes.Peek(size).size() == size && size < kMaxStoredBytes) size *= 2;
  return bytes.Peek(size);
}

bool NamedAsLines(const std::string& name) {
  return std::filesystem::path(name).filename().string().find(".jsonl") != std::string::npos;
}

}  // namespace

OpenedSource OpenSource(const ReportSource& source) {
  auto bytes = std::make_unique<Lookahead>(Decompressed(source.open(), source.name));
  // Windows tools add these marks. Text without one is UTF-8, and is never guessed at.
  if (bytes->Peek(2) == "\xFF\xFE" || bytes->Peek(2) == "\xFE\xFF") {
    bytes = std::make_unique<Lookahead>(std::make_unique<FromUtf16>(std::move(bytes)));
  }
  if (bytes->Peek(3) == "\xEF\xBB\xBF") bytes->Skip(3);
  if (!NamedAsLines(source.name) && MayBeStored(bytes->Peek(kHeadBytes))) {
    const std::string_view text = PeekAll(*bytes);
    const bool laid_out = text.starts_with("{\n  \"format\"");
    if (laid_out || Json::accept(text)) {
      const Json json = ParseJson(text, source.name);
      if (json.contains("kind")) return {.tally = TallyFromJson(json, source.name)};
    }
  }
  return {.lines = std::move(bytes)};
}

}  // namespace twofold

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/schema.h"
#include "formats/byte_source.h"

namespace twofold {

class Converter;

/// Text in any encoding, read as UTF-8 without a byte-order mark. A byte that the encoding lacks
/// comes out as one that UTF-8 lacks, so that RequireText finds its line.
class Decoder : public ByteSource {
 public:
  /// Without `encoding`, the choice waits for the first byte beyond ASCII, however late it comes.
  /// The names and values of `schema`, if not null, are evidence. `name` is for messages.
  Decoder(std::unique_ptr<ByteSource> source, const std::optional<std::string>& encoding,
          const Schema* schema, const std::string& name);
  ~Decoder() override;

  size_t Read(char* out, size_t size) override;
  [[nodiscard]] double progress() const override { return source_.progress(); }

  /// The encoding that was detected; empty if it was given, or is ASCII or UTF-8.
  [[nodiscard]] const std::string& detected() const { return detected_; }

 private:
  void Use(const std::string& encoding);
  size_t ReadConverted(char* out, size_t size);

  Lookahead source_;
  std::vector<std::string> expected_;
  bool decided_ = false;
  std::string detected_;
  std::unique_ptr<Converter> converter_;
  std::string converted_;
  size_t served_ = 0;
};

/// Refuses `text`, which begins on `line` of `name`, unless it is UTF-8 without a NUL.
void RequireText(std::string_view text, const std::string& name, uint64_t line);

}  // namespace twofold

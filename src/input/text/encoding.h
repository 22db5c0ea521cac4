#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "files/byte_source.h"
#include "schema/schema.h"

namespace twofold {

class Converter;

/// Text in any encoding, read as UTF-8 without a byte-order mark. A byte that the encoding lacks
/// comes out as one that UTF-8 lacks, so that RequireText finds its line.
class Decoder : public ByteSource {
 public:
  /// The text is in `encoding`, or in that of its byte-order mark, or else in UTF-8. If it is not,
  /// Read fails and names a guess, because one person's cells could decide that guess. Only a
  /// draft, which has no `schema`, goes on with it. `name` is for messages.
  Decoder(std::unique_ptr<ByteSource> source, const std::optional<std::string>& encoding,
          const Schema* schema, const std::string& name);
  ~Decoder() override;

  size_t Read(char* out, size_t size) override;
  [[nodiscard]] double progress() const override { return source_.progress(); }

  /// The encoding that a mark showed or a draft guessed; empty if it was given, or is UTF-8.
  [[nodiscard]] const std::string& detected() const { return detected_; }
  [[nodiscard]] bool guessed() const { return guessed_; }

 private:
  /// Looks at the first text beyond ASCII, however late it comes.
  void CheckUtf8();
  void Use(const std::string& encoding);

  Lookahead source_;
  std::string name_;
  bool drafting_;
  bool decided_ = false;
  bool guessed_ = false;
  /// The end of what was read while all was ASCII, for the start of the first word that is not.
  std::string lead_;
  std::string detected_;
  std::unique_ptr<Converter> converter_;
};

/// Refuses `text`, which begins on `line` of `name`, unless it is UTF-8 without a NUL.
void RequireText(std::string_view text, const std::string& name, uint64_t line);

}  // namespace twofold

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "formats/byte_source.h"
#include "schema/schema.h"

namespace twofold {

class Converter;
class GuessCheck;

/// Text in any encoding, read as UTF-8 without a byte-order mark. A byte that the encoding lacks
/// comes out as one that UTF-8 lacks, so that RequireText finds its line.
class Decoder : public ByteSource {
 public:
  /// Without `encoding`, the choice waits for the first byte beyond ASCII, however late it comes.
  /// If `schema` is a declared one, Read refuses a guess that does not
  /// stand without any one person. `name` is for messages.
  Decoder(std::unique_ptr<ByteSource> source, const std::optional<std::string>& encoding,
          const Schema* schema, const std::string& name);
  ~Decoder() override;

  size_t Read(char* out, size_t size) override;
  [[nodiscard]] double progress() const override { return source_.progress(); }

  /// The encoding that was detected; empty if it was given, or is ASCII or UTF-8.
  [[nodiscard]] const std::string& detected() const { return detected_; }
  /// The same, but empty too if a byte-order mark or the zeros of UTF-16 showed it.
  [[nodiscard]] std::string guessed() const { return evident_ ? "" : detected_; }

 private:
  void Guess();
  void Use(const std::string& encoding);

  Lookahead source_;
  std::optional<Schema> declared_;
  std::string name_;
  /// The last bytes read while all were ASCII, for the start of the first word that is not.
  std::string lead_;
  bool evident_ = false;
  std::unique_ptr<GuessCheck> check_;
  bool decided_ = false;
  std::string detected_;
  std::unique_ptr<Converter> converter_;
};

/// Refuses `text`, which begins on `line` of `name`, unless it is UTF-8 without a NUL.
void RequireText(std::string_view text, const std::string& name, uint64_t line);

}  // namespace twofold

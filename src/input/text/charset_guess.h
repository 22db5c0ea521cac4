#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace twofold {

/// The stretches of `text` between `separators` that go beyond ASCII. The usual separators are part
/// of no other character in any encoding that is guessed.
[[nodiscard]] std::vector<std::string> Phrases(std::string_view text,
                                               std::string_view separators = ",;\t\"\r\n");

/// What an encoding is guessed from: the different phrases of the first lines that bring a new one.
/// A table repeats a few labels, which would skew letter frequencies.
class EncodingSample {
 public:
  static constexpr size_t kNoLine = SIZE_MAX;

  /// Takes the phrases of the next line.
  void Add(std::vector<std::string> line);
  /// Whether later lines can change no guess.
  [[nodiscard]] bool full() const;
  /// Every phrase so far is in one of these, and in two if two lines had it.
  [[nodiscard]] const std::vector<std::vector<std::string>>& lines() const { return lines_; }

  /// uchardet's guess, as it would be had the text lacked `lines()[without]`, in iconv's words.
  [[nodiscard]] std::string Guess(size_t without = kNoLine) const;

 private:
  std::vector<std::vector<std::string>> lines_;
  /// How many lines had each phrase.
  std::map<std::string, size_t> counts_;
  size_t new_lines_ = 0;
};

}  // namespace twofold

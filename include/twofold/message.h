#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "twofold/export.h"

// Notes, warnings and errors are data, which each front end words in its own way. None of them
// holds the contents of a cell.

namespace twofold {

/// What a message is about. A field that does not apply is empty or 0, and numbers start at 1.
struct Place {
  /// A path, or what stands for one, such as "standard input".
  std::string file;
  std::string table;
  /// A text file has lines, and any other table has rows.
  uint64_t line = 0;
  uint64_t row = 0;
  std::string column;
  /// Stands in for a column's name where there is none, or where it could be a person's cell.
  size_t column_number = 0;
};

/// Text that knows which options, columns and commands it names.
class TWOFOLD_API Phrase {
 public:
  struct Part {
    enum class Kind { kText, kOption, kColumn, kCommand };
    Kind kind;
    /// An option goes by its flag without the dashes, such as "max-rows" or "no-header".
    std::string text;
  };

  Phrase() = default;
  // NOLINTBEGIN(google-explicit-constructor): plain text is a phrase.
  Phrase(std::string_view text);
  Phrase(const std::string& text) : Phrase(std::string_view(text)) {}
  Phrase(const char* text) : Phrase(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)
  Phrase(Part::Kind kind, std::string_view text);

  Phrase& operator+=(const Phrase& more);
  friend Phrase operator+(Phrase first, const Phrase& second) { return first += second; }

  /// The text of each part of one kind.
  [[nodiscard]] std::vector<std::string> Names(Part::Kind kind) const;
  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

 private:
  std::vector<Part> parts_;
};

struct Message {
  Place place;
  Phrase cause;
  /// What would help. Each stands alone, so a front end may leave any out.
  std::vector<Phrase> remedies;
};

/// How a front end's user types an option.
using OptionSpelling = std::function<std::string(std::string_view option)>;

/// The program's spelling: `--max-rows`.
TWOFOLD_API std::string AsFlag(std::string_view option);

/// `people.csv, line 12, column "job"`.
TWOFOLD_API std::string Worded(const Place& place);
TWOFOLD_API std::string Worded(const Phrase& phrase, const OptionSpelling& spell = AsFlag);
/// The place and the cause, and then a line for each remedy.
TWOFOLD_API std::string Worded(const Message& message, const OptionSpelling& spell = AsFlag);

}  // namespace twofold

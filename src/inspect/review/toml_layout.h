#pragma once

#include <string>
#include <string_view>
#include <vector>

// Where the parts of a TOML text lie. A TOML library keeps neither comments nor the extent of a
// table, and an edit needs both.

namespace twofold {

/// The keys that lead to a value, with a place in a list as its digits.
using TomlPath = std::vector<std::string>;

struct TomlPart {
  enum class Kind {
    /// The top of the file, or a header, with the lines of keys below it.
    kSection,
    /// `key = value` on a line of its own.
    kLine,
    /// A key of an inline table, or a table in an inline list.
    kInline
  };

  Kind kind;
  TomlPath path;
  /// Offsets in the text. For a section, `value` is where its header ends.
  size_t begin = 0;
  size_t value = 0;
  size_t end = 0;
  /// For an inline table or list: where its last item ends, or 0 if it has none.
  size_t last_item = 0;
};

struct TomlRemark {
  /// From the "#" up to the line break.
  size_t begin = 0;
  size_t end = 0;
};

struct TomlLayout {
  /// Both are in the order of the text.
  std::vector<TomlPart> parts;
  std::vector<TomlRemark> comments;
};

/// `text` must be valid TOML.
[[nodiscard]] TomlLayout LayoutOf(std::string_view text);

/// Where the line that holds `offset` begins, and where the next one does.
[[nodiscard]] size_t LineBegin(std::string_view text, size_t offset);
[[nodiscard]] size_t NextLine(std::string_view text, size_t offset);

}  // namespace twofold

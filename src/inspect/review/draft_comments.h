#pragma once

#include <map>
#include <string>
#include <vector>

#include "inspect/review/toml_editor.h"

// What a draft says in its comments. They are read from the text, so a draft that was saved earlier
// still makes its suggestions, and one that is answered is gone from the file.

namespace twofold {

struct CommentedKeys {
  /// Of its column. It is empty for a [unit].
  TomlPath path;
  /// The key that tells what is suggested: "unit", "from", "since", "applies_if" or "weight".
  std::string kind;
  Json keys;
  /// Whether the column's `nullable` goes if it is accepted.
  bool explains_missing = false;
  /// Its lines in the text, of which those from `keys_begin` on hold the keys.
  size_t begin = 0;
  size_t keys_begin = 0;
  size_t end = 0;
};

[[nodiscard]] std::vector<CommentedKeys> SuggestionsIn(const TomlEditor& schema);

/// Gives a column's suggestion other keys.
void Rewrite(const CommentedKeys& suggestion, const Json& keys, TomlEditor& schema);

/// Why the draft dropped a column, by the column's path.
[[nodiscard]] std::map<TomlPath, std::string> ReasonsToDrop(const TomlEditor& schema);

}  // namespace twofold

#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "inspect/review/toml_layout.h"

namespace twofold {

/// A schema's text, of which an edit changes as little as it can. Every comment stays, and so do
/// the order and the spelling of all that the edit does not name.
///
/// A path is a JSON list of keys and places, such as ["columns", 2, "values"].
class TomlEditor {
 public:
  /// Invalid TOML is an input error, which names `source`.
  TomlEditor(std::string text, const std::string& source);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Json& document() const { return document_; }

  /// Null if the document has nothing there.
  [[nodiscard]] Json At(const Json& path) const;

  /// Null removes a key, or a table from its list. The place after a list's last adds a table.
  void Set(const Json& path, const Json& value);

  /// Replaces whole lines of comments.
  void ReplaceComments(size_t begin, size_t end, std::string_view comments);

 private:
  void Replace(size_t begin, size_t end, std::string_view with);
  /// The same within a value, whose comments move to the lines above.
  void ReplaceInValue(const TomlLayout& layout, size_t begin, size_t end, std::string_view with);
  void InsertLines(size_t offset, const std::string& lines);
  void Erase(const TomlLayout& layout, const TomlPart& part);
  void Remove(const TomlPath& path);
  void Insert(const Json& path, const Json& value);
  void Write(const Json& path, const Json& before, const Json& value);

  std::string text_;
  Json document_;
};

/// `path` with one more key or place.
[[nodiscard]] Json Below(Json path, const Json& step);

[[nodiscard]] TomlPath StepsOfPath(const Json& path);

/// Where the comments directly above the line at `offset` begin.
[[nodiscard]] size_t CommentsAbove(std::string_view text, const TomlLayout& layout, size_t offset);

}  // namespace twofold

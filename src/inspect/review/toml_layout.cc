#include "inspect/review/toml_layout.h"

#include <algorithm>
#include <map>

#include "schema/schema_node.h"

namespace twofold {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

class LayoutScanner {
 public:
  explicit LayoutScanner(std::string_view text) : text_(text), at_(LineBegin(text, 0)) {}

  TomlLayout Run() {
    size_t section = Begin(TomlPart::Kind::kSection, {}, at_);
    while (SkipBlank() != 0) {
      if (text_[at_] == '[') {
        section = Header();
      } else {
        Pair(TomlPart::Kind::kLine, layout_.parts[section].path);
      }
      layout_.parts[section].end = NextLine(text_, at_);
    }
    return std::move(layout_);
  }

 private:
  size_t Begin(TomlPart::Kind kind, TomlPath path, size_t begin) {
    layout_.parts.push_back({kind, std::move(path), begin, at_, at_});
    return layout_.parts.size() - 1;
  }

  void SkipTo(std::string_view stops) {
    at_ = std::min(text_.find_first_of(stops, at_), text_.size());
  }

  /// Passes white space and comments. Returns the next character, or 0 at the end.
  char SkipBlank() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
      if (at_ == text_.size()) return 0;
      if (text_[at_] != '#') return text_[at_];
      const size_t begin = at_;
      SkipTo("\r\n");
      layout_.comments.push_back({begin, at_});
    }
  }

  void SkipString() {
    const char quote = text_[at_];
    const std::string three(3, quote);
    const std::string_view fence =
        std::string_view(three).substr(0, text_.substr(at_, 3) == three ? 3 : 1);
    for (at_ += fence.size(); !text_.substr(at_).starts_with(fence);)
      at_ += quote == '"' && text_[at_] == '\\' ? 2 : 1;
    at_ += fence.size();
    // A string of several lines may end in quotes of its own.
    while (fence.size() == 3 && at_ < text_.size() && text_[at_] == quote) ++at_;
  }

  TomlPath DottedKey() {
    TomlPath keys;
    do {
      const char first = SkipBlank();
      const bool quoted = first == '"' || first == '\'';
      const size_t begin = at_;
      quoted ? SkipString() : SkipTo(" \t.=]");
      const std::string key(text_.substr(begin, at_ - begin));
      keys.push_back(quoted ? ParseToml("key = " + key, "").json["key"].get<std::string>() : key);
      SkipBlank();
    } while (text_[at_++] == '.');
    return keys;
  }

  size_t Header() {
    const size_t begin = at_;
    const bool is_item = text_[++at_] == '[';
    at_ += is_item;
    const TomlPath keys = DottedKey();
    at_ += is_item;
    TomlPath path;
    for (const std::string& key : keys) {
      path.push_back(key);
      if (is_item && &key == &keys.back()) ++lengths_[path];
      if (const auto list = lengths_.find(path); list != lengths_.end())
        path.push_back(std::to_string(list->second - 1));
    }
    return Begin(TomlPart::Kind::kSection, std::move(path), begin);
  }

  void Pair(TomlPart::Kind kind, TomlPath path) {
    const size_t begin = at_;
    for (std::string& key : DottedKey()) path.push_back(std::move(key));
    SkipBlank();
    const size_t part = Begin(kind, path, begin);
    Finish(part, Value(path));
  }

  void Finish(size_t part, size_t last_item) {
    layout_.parts[part].end = at_;
    layout_.parts[part].last_item = last_item;
  }

  void Item(TomlPath path, size_t place) {
    if (text_[at_] != '{' && text_[at_] != '[') return SkipScalar();
    path.push_back(std::to_string(place));
    const size_t part = Begin(TomlPart::Kind::kInline, path, at_);
    Finish(part, Value(path));
  }

  void SkipScalar() {
    if (text_[at_] == '"' || text_[at_] == '\'') return SkipString();
    SkipTo(" \t\r\n,]}#");
  }

  /// Returns where the last item of a list or table ends.
  size_t Value(const TomlPath& path) {
    const char first = text_[at_];
    if (first != '[' && first != '{') {
      SkipScalar();
      return 0;
    }
    ++at_;
    size_t last_item = 0;
    for (size_t place = 0; SkipBlank() != (first == '[' ? ']' : '}'); ++place) {
      first == '[' ? Item(path, place) : Pair(TomlPart::Kind::kInline, path);
      last_item = at_;
      if (SkipBlank() == ',') ++at_;
    }
    ++at_;
    return last_item;
  }

  std::string_view text_;
  size_t at_;
  TomlLayout layout_;
  /// Of the lists that headers make.
  std::map<TomlPath, size_t> lengths_;
};

}  // namespace

TomlLayout LayoutOf(std::string_view text) { return LayoutScanner(text).Run(); }

size_t LineBegin(std::string_view text, size_t offset) {
  const size_t begin = text.substr(0, offset).rfind('\n') + 1;
  return begin == 0 && text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : begin;
}

size_t NextLine(std::string_view text, size_t offset) {
  return std::min(text.find('\n', offset), text.size() - 1) + 1;
}

}  // namespace twofold

#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/message.h"

namespace twofold {

inline constexpr size_t kMaxSchemaBytes = size_t{16} << 20;

/// A schema as JSON, whether it came as TOML or inside a plan, so that one reader checks both.
struct SchemaDocument {
  std::string source;
  Json json;
  /// The line of each value, by its path. Empty unless the document was TOML.
  std::unordered_map<std::string, uint32_t> lines;
};

/// Dates and times become strings.
[[nodiscard]] SchemaDocument ParseToml(std::string_view text, const std::string& source);

/// A value in a SchemaDocument. Asking for the wrong type is an input error that says where it is.
class SchemaNode {
 public:
  explicit SchemaNode(const SchemaDocument& document)
      : document_(&document), json_(&document.json) {}

  [[noreturn]] void Fail(const Phrase& lines) const;

  /// The same value, with a column or a table as the place of its errors and of those below it.
  [[nodiscard]] SchemaNode InColumn(const std::string& name) const;
  [[nodiscard]] SchemaNode InTable(const std::string& name) const;

  void AllowKeys(const std::vector<std::string>& keys) const;
  [[nodiscard]] std::vector<std::string> Keys() const;
  [[nodiscard]] std::vector<std::pair<std::string, SchemaNode>> Entries() const;
  [[nodiscard]] std::optional<SchemaNode> Find(const std::string& key) const;
  [[nodiscard]] SchemaNode Require(const std::string& key) const;

  [[nodiscard]] bool is_string() const { return json_->is_string(); }
  [[nodiscard]] bool is_table() const { return json_->is_object(); }
  [[nodiscard]] std::vector<SchemaNode> Items() const;
  /// The items of a list, or the value itself if it is not one.
  [[nodiscard]] std::vector<SchemaNode> OneOrMore() const;

  /// As the text of JSON.
  [[nodiscard]] std::string Dump() const {
    return json_->dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  [[nodiscard]] std::string String() const;
  /// A string, or a number or Boolean as a cell would spell it.
  [[nodiscard]] std::string Spelling() const;
  /// The place of a string among `words`.
  [[nodiscard]] size_t Choice(const std::vector<std::string>& words) const;
  [[nodiscard]] bool Boolean() const;
  [[nodiscard]] double Real() const;
  [[nodiscard]] int64_t Integer(int64_t least, int64_t most) const;

 private:
  [[nodiscard]] SchemaNode Child(const Json& json, const std::string& step) const;
  void Expect(bool holds, std::string_view what) const;

  const SchemaDocument* document_;
  const Json* json_;
  std::string path_;
  std::string key_;
  std::string table_;
  std::string column_;
};

}  // namespace twofold

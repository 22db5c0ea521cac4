#include "schema/schema_node.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/message.h"
#include "base/text.h"

namespace twofold {

void SchemaNode::Fail(const Phrase& lines) const {
  const auto line = document_->lines.find(path_);
  FailAs(ErrorKind::kInput,
         {.file = document_->source,
          .table = table_,
          .line = line == document_->lines.end() ? 0 : line->second,
          .column = column_},
         lines);
}

SchemaNode SchemaNode::InColumn(const std::string& name) const {
  SchemaNode node = *this;
  node.column_ = name;
  return node;
}

SchemaNode SchemaNode::InTable(const std::string& name) const {
  SchemaNode node = *this;
  node.table_ = name;
  return node;
}

SchemaNode SchemaNode::Child(const Json& json, const std::string& step) const {
  SchemaNode node = *this;
  node.json_ = &json;
  node.path_ += '/' + step;
  return node;
}

void SchemaNode::Expect(bool holds, std::string_view what) const {
  if (holds) return;
  Fail(key_.empty() ? fmt::format("expected {}.", what)
                    : fmt::format("expected {} in `{}`.", what, key_));
}

std::vector<std::string> SchemaNode::Keys() const {
  Expect(json_->is_object(), "a table of keys");
  std::vector<std::string> keys;
  for (const auto& item : json_->items()) keys.push_back(item.key());
  return keys;
}

std::vector<std::pair<std::string, SchemaNode>> SchemaNode::Entries() const {
  Expect(json_->is_object(), "a table of keys");
  std::vector<std::pair<std::string, SchemaNode>> entries;
  for (const auto& item : json_->items()) {
    entries.emplace_back(item.key(), Child(item.value(), item.key())).second.key_ = item.key();
  }
  return entries;
}

void SchemaNode::AllowKeys(const std::vector<std::string>& keys) const {
  for (const std::string& key : Keys()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    std::string advice = Suggest(key, keys);
    if (advice.empty()) advice = fmt::format("\nThe keys here are {}.", fmt::join(keys, ", "));
    Require(key).Fail(Say("unknown key {}.{}", Quoted(key), advice));
  }
}

std::optional<SchemaNode> SchemaNode::Find(const std::string& key) const {
  Expect(json_->is_object(), "a table of keys");
  const auto found = json_->find(key);
  if (found == json_->end()) return std::nullopt;
  SchemaNode node = Child(*found, key);
  node.key_ = key;
  return node;
}

SchemaNode SchemaNode::Require(const std::string& key) const {
  std::optional<SchemaNode> node = Find(key);
  if (!node) Fail(fmt::format("`{}` is missing.", key));
  return *std::move(node);
}

std::vector<SchemaNode> SchemaNode::Items() const {
  Expect(json_->is_array(), json_->is_object() ? "a list (write [[double brackets]])" : "a list");
  std::vector<SchemaNode> items;
  items.reserve(json_->size());
  for (const Json& item : *json_) items.push_back(Child(item, std::to_string(items.size())));
  return items;
}

std::vector<SchemaNode> SchemaNode::OneOrMore() const {
  return json_->is_array() ? Items() : std::vector{*this};
}

std::string SchemaNode::String() const {
  Expect(json_->is_string(), "text in quotes");
  return json_->get<std::string>();
}

std::string SchemaNode::Spelling() const {
  if (json_->is_number_float()) return fmt::format("{}", Real());
  return json_->is_number() || json_->is_boolean() ? json_->dump() : String();
}

size_t SchemaNode::Choice(const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, json_->is_string() ? String() : "");
  Expect(found != words.end(), fmt::format("one of \"{}\"", fmt::join(words, "\", \"")));
  return found - words.begin();
}

bool SchemaNode::Boolean() const {
  Expect(json_->is_boolean(), "true or false");
  return json_->get<bool>();
}

double SchemaNode::Real() const {
  Expect(json_->is_number() && std::isfinite(json_->get<double>()), "a finite number");
  return json_->get<double>();
}

int64_t SchemaNode::Integer(int64_t least, int64_t most) const {
  Expect(json_->is_number_integer() && Real() >= static_cast<double>(least) &&
             Real() <= static_cast<double>(most),
         fmt::format("a whole number from {} to {}", least, most));
  return json_->get<int64_t>();
}

}  // namespace twofold

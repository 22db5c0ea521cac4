#define TOML_ENABLE_FORMATTERS 0
// toml++ asserts things that malformed text, such as `[{`, makes false, and then goes on to report
// the error. Under NDEBUG it would tell the compiler to assume them.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include "core/schema_node.h"

namespace twofold {
namespace {

/// A schema nests six deep. The bounds keep the work, and the stack, in step with the file's size.
constexpr int kMaxDepth = 12;
constexpr size_t kMaxKeys = 1000;
constexpr size_t kMaxItems = 100'000;

Json Convert(const toml::node& node, const std::string& path, int depth, SchemaDocument& document) {
  const uint32_t line = node.source().begin.line;
  const auto limit = [&](bool holds, std::string_view what) {
    if (!holds) FailInput("{}, line {}: {}.", document.source, line, what);
  };
  limit(depth <= kMaxDepth, "this is nested too deeply for a schema");
  if (depth > 0) document.lines[path] = line;
  if (const toml::table* table = node.as_table()) {
    limit(table->size() <= kMaxKeys, "this table has too many keys for a schema");
    Json object = Json::object();
    for (const auto& [key, value] : *table) {
      const std::string name(key.str());
      object[name] = Convert(value, fmt::format("{}/{}", path, name), depth + 1, document);
    }
    return object;
  }
  if (const toml::array* array = node.as_array()) {
    limit(array->size() <= kMaxItems, "this list is too long; a column has at most 10,000 values");
    Json list = Json::array();
    for (const toml::node& item : *array) {
      list.push_back(Convert(item, fmt::format("{}/{}", path, list.size()), depth + 1, document));
    }
    return list;
  }
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* boolean = node.as_boolean()) return boolean->get();
  limit(node.is_date(), "a schema has no use for a time of day; put it in quotes if it is a value");
  const toml::date date = node.as_date()->get();
  return fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
}

/// toml++ recurses once for each part of a dotted key, without a bound.
void CheckDottedKeys(std::string_view text, const std::string& source) {
  constexpr size_t kMaxDots = 1000;
  size_t line = 1;
  size_t dots = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') {
      ++line;
      dots = 0;
      quote = 0;
    } else if (quote != 0) {
      if (c == '\\' && quote == '"') ++i;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      quote = c == '#' ? '\n' : c;
    } else if (c == ',') {
      dots = 0;
    } else if (c == '.' && ++dots > kMaxDots) {
      FailInput("{}, line {}: this is nested too deeply for a schema.", source, line);
    }
  }
}

}  // namespace

SchemaDocument ParseToml(std::string_view text, const std::string& source) {
  if (text.size() > kMaxSchemaBytes) {
    FailInput("{}: a schema may have at most {} bytes.", source, kMaxSchemaBytes);
  }
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    FailInput("{}: this file is in UTF-16.\nSave the schema as UTF-8.", source);
  }
  CheckDottedKeys(text, source);
  SchemaDocument document{.source = source};
  try {
    document.json = Convert(toml::parse(text), "", 0, document);
  } catch (const toml::parse_error& error) {
    // What the parser saw is left out, since a table may have been given as the schema by mistake.
    std::string_view cause = error.description();
    cause = cause.substr(0, std::min(cause.find(", saw"), cause.find(" '", cause.find("parse"))));
    if (cause.find("utf-8") != std::string_view::npos) {
      FailInput("{}: this file is not in UTF-8.\nSave the schema as UTF-8.", source);
    }
    FailInput("{}, line {}: this is not valid TOML.\n{}.", source, error.source().begin.line,
              cause);
  }
  return document;
}

}  // namespace twofold

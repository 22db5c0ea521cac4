#include "inspect/review/outline.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "inspect/review/draft_comments.h"
#include "schema/schema.h"
#include "schema/schema_node.h"

namespace twofold {
namespace {

bool IsDescribed(const Json& column) {
  return std::ranges::any_of(std::array{"values", "bins", "from", "references"},
                             [&](const char* key) { return column.contains(key); });
}

std::string TreatmentOf(const Json& column, const Json& unit) {
  const auto names = [&](const char* key) {
    const Json list = AsList(unit.contains(key) ? unit[key] : Json());
    return std::any_of(list.begin(), list.end(), [&](const Json& name) {
      return Folded(SpellingOf(name)) == Folded(SpellingOf(column.at("name")));
    });
  };
  if (names("id")) return "id";
  if (names("size")) return "size";
  const std::string role = column.value("role", "");
  return role == "keep" || role == "drop" ? role : IsDescribed(column) ? "protect" : "find";
}

/// JavaScript would round a long whole number, and so change a value that it writes back.
void SpellLongNumbers(Json& json) {
  constexpr double kLongest = 9e15;
  if (json.is_number_integer() && std::abs(json.get<double>()) > kLongest) json = json.dump();
  if (json.is_structured()) std::for_each(json.begin(), json.end(), SpellLongNumbers);
}

}  // namespace

Json AsList(const Json& value) {
  return value.is_array() ? value : value.is_null() ? Json::array() : Json::array({value});
}

std::string SpellingOf(const Json& value) {
  const SchemaDocument document{Schema().source, value, {}};
  return SchemaNode(document).Spelling();
}

bool IsLeftOpen(const Json& column) { return TreatmentOf(column, {}) == "find"; }

std::vector<Json> TablePaths(const Json& document) {
  if (!document.contains("tables")) return {Json::array()};
  std::vector<Json> paths;
  while (paths.size() < document["tables"].size())
    paths.push_back(Json::array({"tables", paths.size()}));
  return paths;
}

Json OutlineOf(const TomlEditor& schema) {
  const std::map<TomlPath, std::string> reasons = ReasonsToDrop(schema);
  const Json unit = schema.document().value("unit", Json());
  std::map<TomlPath, Json> open_to_suggestions;
  if (unit.is_null() && !schema.document().value("rows_are_people", false))
    open_to_suggestions[{}] = Json::array();
  Json tables = Json::array();
  for (const Json& owner : TablePaths(schema.document())) {
    Json columns = Json::array();
    for (const Json& keys : AsList(schema.At(Below(owner, "columns")))) {
      const Json path = Below(Below(owner, "columns"), columns.size());
      Json column = {{"path", path},
                     {"name", keys.at("name").get<std::string>()},
                     {"treatment", TreatmentOf(keys, unit)},
                     {"described", IsDescribed(keys)}};
      if (const auto reason = reasons.find(StepsOfPath(path)); reason != reasons.end())
        column["remark"] = reason->second;
      if (column["treatment"] == "protect") open_to_suggestions[StepsOfPath(path)] = path;
      columns.push_back(std::move(column));
    }
    tables.push_back({{"path", owner}, {"columns", std::move(columns)}});
    if (!owner.empty()) tables.back()["name"] = schema.At(Below(owner, "name")).get<std::string>();
  }
  Json suggestions = Json::array();
  for (const CommentedKeys& found : SuggestionsIn(schema)) {
    const auto path = open_to_suggestions.find(found.path);
    if (path == open_to_suggestions.end() || (found.kind == "unit") != found.path.empty() ||
        !schema.At(Below(path->second, found.kind)).is_null()) {
      continue;
    }
    suggestions.push_back({{"path", path->second}, {"kind", found.kind}, {"keys", found.keys}});
  }
  Json document = schema.document();
  SpellLongNumbers(document);
  return {{"toml", schema.text()},
          {"document", std::move(document)},
          {"tables", std::move(tables)},
          {"suggestions", std::move(suggestions)}};
}

}  // namespace twofold

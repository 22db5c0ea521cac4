#include "inspect/review/value_edits.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "inspect/review/draft_comments.h"
#include "inspect/review/outline.h"

namespace twofold {
namespace {

std::optional<size_t> PlaceIn(const Json& list, const std::string& value) {
  for (size_t place = 0; place < list.size(); ++place) {
    if (list[place].is_primitive() && SpellingOf(list[place]) == value) return place;
  }
  return std::nullopt;
}

/// The list under `key`, which is made if there is none.
Json& ListAt(const std::string& key, Json& owner) {
  return owner[key] = AsList(owner.value(key, Json()));
}

Json& ListedValues(Json& column) {
  return ListAt(column.contains("bins") ? "special" : "values", column);
}

/// The place in `codes` of the first listed value.
size_t FirstCode(const Json& column) { return AsList(column.value("bands", Json())).size(); }

void EraseIfEmpty(const std::string& key, Json& owner) {
  if (owner.contains(key) && owner[key].empty()) owner.erase(key);
}

Json FreeCode(const std::string& value, Json& column) {
  const Json codes = ListAt("codes", column);
  const auto is_number = [](const Json& code) { return code.is_number(); };
  if (column.contains("bins") || std::none_of(codes.begin(), codes.end(), is_number)) return value;
  const Json missing = AsList(column.value("missing_codes", Json()));
  int code = 1;
  while (PlaceIn(codes, std::to_string(code)) || PlaceIn(missing, std::to_string(code))) ++code;
  return code;
}

/// Has what treats all of `values` alike name the one that they were merged `into`.
struct Renaming {
  std::string column;
  std::vector<std::string> values;
  std::string into;

  void InList(Json& list) const {
    for (Json& term : list) {
      if (term.contains("in")) InList(ListAt("in", term));
    }
    if (!std::ranges::all_of(values, [&](auto& value) { return PlaceIn(list, value).has_value(); }))
      return;
    list[*PlaceIn(list, values[0])] = nullptr;
    Json renamed = Json::array();
    for (const Json& item : list) {
      if (item.is_null()) {
        renamed.push_back(into);
      } else if (!item.is_primitive() || std::ranges::count(values, SpellingOf(item)) == 0) {
        renamed.push_back(item);
      }
    }
    list = renamed;
  }

  void InConditions(Json& conditions) const {
    if (!conditions.contains(column)) return;
    Json list = AsList(conditions[column]);
    InList(list);
    if (list != AsList(conditions[column])) conditions[column] = list;
  }

  void InColumn(Json& keys) const {
    if (keys.contains("applies_if")) InConditions(keys["applies_if"]);
    if (keys.value("from", Json()) != column || !keys.contains("map")) return;
    Json& map = keys["map"];
    const Json result = map.value(values[0], Json());
    const auto agrees = [&](const std::string& value) {
      return map.value(value, Json()) == result;
    };
    if (result.is_null() || !std::ranges::all_of(values, agrees)) return;
    for (const std::string& value : values) map.erase(value);
    map[into] = result;
  }

  void InTotals(Json& totals) const {
    if (!totals.contains(column)) return;
    double sum = 0;
    for (const std::string& value : values) {
      sum += totals[column].value(value, 0.0);
      totals[column].erase(value);
    }
    totals[column][into] = sum;
  }
};

void RenameInTable(const Renaming& renaming, const Json& owner, TomlEditor& schema) {
  const auto change = [&](const Json& path, void (Renaming::*how)(Json&) const) {
    Json part = schema.At(path);
    if (!part.is_object()) return;
    (renaming.*how)(part);
    schema.Set(path, part);
  };
  for (const auto& [key, how] :
       {std::pair("columns", &Renaming::InColumn), std::pair("forbid", &Renaming::InConditions)}) {
    const Json list = Below(owner, key);
    for (size_t place = schema.At(list).size(); place-- > 0;) change(Below(list, place), how);
  }
  change(Below(Below(owner, owner.empty() ? "unit" : "parent"), "first"), &Renaming::InConditions);
  change(Below(owner, "totals"), &Renaming::InTotals);
  const std::vector<CommentedKeys> suggestions = SuggestionsIn(schema);
  const TomlPath table = StepsOfPath(owner);
  for (auto found = suggestions.rbegin(); found != suggestions.rend(); ++found) {
    if (found->path.size() != table.size() + 2 ||
        !std::equal(table.begin(), table.end(), found->path.begin()))
      continue;
    Json keys = found->keys;
    renaming.InColumn(keys);
    if (keys != found->keys) Rewrite(*found, keys, schema);
  }
}

}  // namespace

void AddValue(const std::string& value, Json& column) {
  if (PlaceIn(ListedValues(column), value)) return;
  ListedValues(column).push_back(value);
  if (column.contains("codes")) {
    const Json code = FreeCode(value, column);
    column["codes"].push_back(code);
  }
  if (!column.contains("merge")) return;
  Json merge = Json::object();
  for (const auto& [into, given] : column["merge"].items()) {
    Json cells = AsList(given);
    const std::optional<size_t> place = PlaceIn(cells, value);
    if (place) cells.erase(*place);
    if (!cells.empty()) merge[into] = place ? cells : given;
  }
  column["merge"] = merge;
  EraseIfEmpty("merge", column);
}

void RemoveValue(const std::string& value, Json& column) {
  if (const std::optional<size_t> place = PlaceIn(ListedValues(column), value)) {
    ListedValues(column).erase(*place);
    std::string code = value;
    if (const size_t at = FirstCode(column) + *place; column.contains("codes")) {
      code = SpellingOf(ListAt("codes", column).at(at));
      column["codes"].erase(at);
    }
    if (column.contains("value_labels")) column["value_labels"].erase(code);
    if (column.contains("merge")) column["merge"].erase(value);
    if (column.contains("other") && SpellingOf(column["other"]) == value) SetOther({}, column);
  }
  for (const char* key : {"special", "codes", "value_labels", "merge"}) EraseIfEmpty(key, column);
}

void MoveValue(const std::string& value, int by, Json& column) {
  const std::optional<size_t> from = PlaceIn(ListAt("values", column), value);
  if (!from || *from + by >= column["values"].size()) return;
  for (const char* key : {"values", "codes"}) {
    if (column.contains(key)) column[key].at(*from).swap(column[key].at(*from + by));
  }
}

bool OtherIsMissing(const Json& column) {
  const Json other = column.value("other", Json());
  return other.is_string() && other.get<std::string>().empty();
}

void SetOther(const Json& value, Json& column) {
  if (value.is_null()) {
    column.erase("other");
    column.erase("missing_as_other");
    return;
  }
  if (!column.contains("bins")) AddValue(value, column);
  column["other"] = value;
}

void SetNullable(bool nullable, Json& column) {
  if (nullable) {
    column["nullable"] = true;
    column.erase("missing_as_other");
    return;
  }
  column.erase("nullable");
  if (OtherIsMissing(column)) column.erase("other");
}

void MergeValues(const Json& path, std::vector<std::string> values, const std::string& into,
                 TomlEditor& schema) {
  Json column = schema.At(path);
  // A value that has the new name already takes the others in, and keeps its place and its code.
  std::erase(values, into);
  values.insert(values.begin(), into);
  std::erase_if(values, [&](auto& value) { return !PlaceIn(column.at("values"), value); });
  if (values.empty() || values == std::vector{into}) return;
  Json cells = Json::array();
  bool takes_rest = false;
  for (const std::string& value : values) {
    if (value != into) cells.push_back(value);
    for (const Json& cell : AsList(column.value("merge", Json::object()).value(value, Json()))) {
      if (cell != into) cells.push_back(cell);
    }
    takes_rest |= column.contains("other") && SpellingOf(column["other"]) == value;
  }
  if (takes_rest) column["other"] = into;
  for (size_t v = 1; v < values.size(); ++v) RemoveValue(values[v], column);
  column["values"][*PlaceIn(column["values"], values[0])] = into;
  if (column.contains("merge")) column["merge"].erase(values[0]);
  column["merge"][into] = cells;
  schema.Set(path, column);
  const Json owner = path.size() > 2 ? Json::array({path[0], path[1]}) : Json::array();
  RenameInTable({column.at("name"), std::move(values), into}, owner, schema);
}

}  // namespace twofold

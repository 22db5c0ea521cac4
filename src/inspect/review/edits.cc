#include "inspect/review/edits.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "inspect/review/cell_counts.h"
#include "inspect/review/draft_comments.h"
#include "inspect/review/outline.h"
#include "inspect/review/value_edits.h"
#include "schema/column_reader.h"
#include "schema/schema_node.h"

namespace twofold {
namespace {

Json OnlyKeys(const Json& column, std::initializer_list<std::string_view> keys) {
  Json kept = Json::object();
  for (const auto& [key, value] : column.items()) {
    if (std::ranges::count(keys, key) > 0) kept[key] = value;
  }
  return kept;
}

void MarkUnreviewed(TomlEditor& schema) { schema.Set(Json::array({"domains"}), "read-from-data"); }

void Treat(const std::string& treatment, Json& column, TomlEditor& schema) {
  // A review does not cover the values of a column that was left out.
  if (column.value("role", "") == "drop" && treatment != "drop" && treatment != "find")
    MarkUnreviewed(schema);
  if (treatment == "find") {
    column =
        OnlyKeys(column, {"name", "label", "type", "digits", "date_order", "missing", "weight"});
  } else if (treatment == "protect") {
    column.erase("role");
  } else {
    column["role"] = treatment;
  }
}

void Answer(const Json& edit, bool accepts, TomlEditor& schema) {
  const Json& path = edit.at("path");
  const std::vector<CommentedKeys> all = SuggestionsIn(schema);
  const auto found = std::ranges::find_if(all, [&](const CommentedKeys& one) {
    return one.path == StepsOfPath(path) && edit.at("kind") == one.kind;
  });
  if (found == all.end()) return;
  schema.ReplaceComments(found->begin, found->end, "");
  if (accepts) MarkUnreviewed(schema);
  if (found->kind == "unit") {
    return accepts ? schema.Set(Json::array({"unit"}), found->keys["unit"])
                   : schema.Set(Json::array({"rows_are_people"}), true);
  }
  if (!accepts) return;
  Json column = schema.At(path);
  if (found->kind == "from") column = OnlyKeys(column, {"name", "label"});
  if (found->kind == "since") column.erase("time_bins");
  if (found->explains_missing && !OtherIsMissing(column)) column.erase("nullable");
  column.update(found->keys);
  schema.Set(path, column);
}

void Adopt(const Json& path, const TomlEditor& draft, TomlEditor& schema) {
  MarkUnreviewed(schema);
  if (path == Json::array({"unit"})) {
    schema.Set(Json::array({"rows_are_people"}), {});
    return schema.Set(path, draft.At(path));
  }
  const Json before = schema.At(path);
  const Json table_name =
      path.size() > 2 ? schema.At(Json::array({path[0], path[1], "name"})) : Json();
  for (const Json& owner : TablePaths(draft.document())) {
    if (draft.At(Below(owner, "name")) != table_name) continue;
    for (Json column : AsList(draft.At(Below(owner, "columns")))) {
      if (Folded(SpellingOf(column.at("name"))) != Folded(SpellingOf(before.at("name")))) continue;
      if (IsLeftOpen(column) || column.contains("role")) break;
      // The other draft's spellings of missing hold for this column alone.
      const Json known = AsList(schema.At(Json::array({"missing"})));
      for (const Json& spelling : AsList(draft.At(Json::array({"missing"})))) {
        if (std::count(known.begin(), known.end(), spelling) == 0)
          column["missing"].push_back(spelling);
      }
      column.update(OnlyKeys(before, {"name", "label"}));
      return schema.Set(path, column);
    }
  }
  // Nothing is common enough to be listed, so the list is left to its owner.
  Json column = OnlyKeys(before, {"name", "label", "missing"});
  column.update({{"values", Json::array({"Other"})}, {"other", "Other"}});
  schema.Set(path, column);
}

void Retype(const Json& edit, TomlEditor& schema) {
  Json column = OnlyKeys(schema.At(edit.at("path")), {"name", "label", "missing", "applies_if"});
  if (edit.at("type") != "category") column["type"] = edit["type"];
  column.update(DraftDomain(edit.at("cells"), ColumnAlone(column, schema), schema));
  schema.Set(edit["path"], column);
  MarkUnreviewed(schema);
}

void MoveEdge(const Json& edit, const TomlEditor& schema, Json& column) {
  Json scale = OnlyKeys(column, {"name", "type", "digits", "since"});
  scale["role"] = "drop";
  const Column typed = ColumnAlone(scale, schema);
  const auto units_of = [&](const Json& edge) {
    const SchemaDocument document{Schema().source, edge, {}};
    return ReadEdge(SchemaNode(document).InColumn(typed.name), typed);
  };
  std::map<int64_t, Json> edges;
  for (const Json& edge : column.at("bins")) edges[units_of(edge)] = edge;
  if (edit.contains("from")) edges.erase(units_of(edit["from"]));
  if (edit.contains("to"))
    edges.emplace(units_of(edit["to"]), EdgeAsJson(units_of(edit["to"]), typed));
  column["bins"] = Json::array();
  for (const auto& [units, edge] : edges) column["bins"].push_back(edge);
}

}  // namespace

void ApplyEdit(const Json& edit, TomlEditor& schema) {
  const std::string name = edit.at("edit");
  const Json& path = edit.at("path");
  if (name == "set") return schema.Set(path, edit.at("value"));
  if (name == "accept" || name == "reject") return Answer(edit, name == "accept", schema);
  if (name == "adopt") return Adopt(path, {edit.at("draft"), "the draft"}, schema);
  if (name == "retype") return Retype(edit, schema);
  if (name == "merge") return MergeValues(path, edit.at("values"), edit.at("into"), schema);
  Json column = schema.At(path);
  if (name == "treat") {
    Treat(edit.at("treatment"), column, schema);
  } else if (name == "edge") {
    MoveEdge(edit, schema, column);
  } else if (name == "add" || name == "list") {
    AddValue(edit.at("value"), column);
    if (name == "list") MarkUnreviewed(schema);
  } else if (name == "remove") {
    RemoveValue(edit.at("value"), column);
  } else if (name == "move") {
    MoveValue(edit.at("value"), edit.at("by"), column);
  } else if (name == "other") {
    SetOther(edit.at("value"), column);
  } else if (name == "nullable") {
    SetNullable(edit.at("value"), column);
  } else {
    FailUsage("there is no edit {}.", Quoted(name));
  }
  schema.Set(path, column);
}

}  // namespace twofold

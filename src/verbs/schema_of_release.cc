#include "verbs/schema_of_release.h"

#include <algorithm>
#include <map>

#include "base/json.h"
#include "schema/structure.h"

namespace twofold {
namespace {

/// A receipt's columns by name.
using StatedColumns = std::map<std::string, const Json*>;

StatedColumns ColumnsOf(const Json* receipt) {
  StatedColumns columns;
  if (receipt == nullptr || !receipt->contains("columns")) return columns;
  for (const Json& column : (*receipt)["columns"]) columns[column.value("name", "")] = &column;
  return columns;
}

/// Gives `column` the role and the weight that the receipt states under `name`.
void Adopt(const StatedColumns& stated, const std::string& name, Column& column) {
  const auto found = stated.find(name);
  if (found == stated.end()) return;
  const std::string role = found->second->value("role", "");
  if (role == "keep") SetRole(Role::kKeep, column);
  if (role == "protect" && column.role == Role::kKeep && column.present() > 0)
    SetRole(Role::kProtect, column);
  if (role != "drop") column.weight = found->second->contains("weight");
}

/// The original is read as if there were no schema: the receipt has no `[reading]`, and need not
/// list every column.
void ForTheOriginal(Schema& schema) {
  schema.read_from_data = true;
  schema.rest = Role::kDrop;
}

/// Whether the receipt has all that `schema` says of its columns, and the bins that it leaves open.
bool LeftToDiscovery(const Schema& schema) {
  const auto merges = [](const Column& column) {
    return !column.merge.empty() || !column.merge_rules.empty();
  };
  return (schema.rest == Role::kProtect || std::ranges::any_of(schema.columns, &Column::open)) &&
         std::ranges::none_of(schema.columns, merges);
}

}  // namespace

std::optional<Schema> SchemaOfRelease(std::optional<Schema> given, const Recipe& recipe,
                                      EvaluateOptions& options) {
  if ((!given || LeftToDiscovery(*given)) && (recipe.schema || recipe.plan)) {
    Schema schema = recipe.schema ? *recipe.schema : recipe.plan->schema;
    ForTheOriginal(schema);
    if (given) schema.reading = given->reading;
    options.schema_of_receipt = true;
    return schema;
  }
  StatedColumns stated = ColumnsOf(options.receipt);
  for (Column& column : given ? std::span(given->columns) : std::span<Column>()) {
    Adopt(stated, column.name, column);
    stated.erase(column.name);
  }
  // The other columns are listed only when the original is read.
  Roles& roles = options.roles;
  if ((given && !given->rest) || recipe.linked || roles.rest) return given;
  for (const auto& [name, column] : stated) {
    if (column->value("role", "") == "keep" && std::ranges::count(roles.drop, name) == 0)
      roles.keep.push_back(name);
  }
  return given;
}

std::optional<LinkedSchema> SchemaOfRelease(std::optional<LinkedSchema> given, const Recipe& recipe,
                                            const EvaluateOptions& options) {
  if (!given) {
    given = recipe.linked;
    for (PrivateTable& table : given ? std::span(given->tables) : std::span<PrivateTable>())
      ForTheOriginal(table.schema);
    return given;
  }
  const StatedColumns stated = ColumnsOf(options.receipt);
  for (size_t t = 0; t < given->tables.size(); ++t) {
    std::vector<Column>& columns = given->tables[t].schema.columns;
    for (size_t c = 0; c < columns.size(); ++c) Adopt(stated, given->NameOf(t, c), columns[c]);
  }
  return given;
}

}  // namespace twofold

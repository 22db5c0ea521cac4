#include "schema/schema_io.h"

#include <array>

#include "base/names.h"
#include "base/text.h"
#include "files/small_file.h"
#include "schema/row_rules.h"
#include "schema/scalar.h"
#include "schema/schema_reader.h"
#include "schema/structure.h"
#include "schema/unit.h"

namespace twofold {
namespace {

Schema ReadSchema(const SchemaDocument& document) {
  const SchemaNode root(document);
  if (DescribesTables(root)) {
    root.Fail(
        "this schema describes linked tables, and a schema of one table is needed here.\n"
        "It goes with a folder or an SQLite file, in `release` and `evaluate`.");
  }
  root.AllowKeys({"format", "title", "description", "language", "header", "missing", "domains",
                  "focus", "reading", "columns", "forbid", "totals", "rows_are_people", "rest",
                  "discovery", "unit"});
  Schema schema{.source = document.source};
  ReadSettings(root, schema);
  if (const auto rows = root.Find("rows_are_people")) schema.rows_are_people = rows->Boolean();
  ReadColumns(root, /*linked=*/false, schema);
  if (const auto unit = root.Find("unit")) ReadUnit(*unit, schema);
  ReadRowRules(root, schema, &schema);
  if (schema.columns.empty() && !schema.rest) {
    root.Fail("the schema has no [[columns]].\n`twofold schema INPUT` drafts one.");
  }
  return schema;
}

}  // namespace

Schema ParseSchema(std::string_view toml, const std::string& source) {
  return ReadSchema(ParseToml(toml, source));
}

Schema LoadSchema(const std::filesystem::path& path) {
  return ParseSchema(ReadSmallFile(path, kMaxSchemaBytes), path.string());
}

Schema SchemaFromJson(const Json& json, const std::string& source) {
  return ReadSchema({source, json, {}});
}

std::string_view TypeName(ColumnType type) {
  constexpr std::array<std::string_view, 8> kTypes = {
      "category", "integer", "decimal", "date", "month", "time", "timestamp", "duration"};
  return kTypes.at(static_cast<size_t>(type));
}

std::string_view DomainsOf(const Schema& schema) {
  return schema.read_from_data ? "read-from-data" : schema.discovery ? "discovered" : "declared";
}

std::string DescribeCode(const Column& column, Code code) {
  if (code >= column.present()) return "(missing)";
  if (!column.binned()) return column.values[code];
  if (code >= column.bin_count()) return column.special[code - column.bin_count()];
  if (!column.bands.empty()) return column.bands[code];
  return fmt::format("[{}, {})", FormatEdge(column.bins[code], column),
                     FormatEdge(column.bins[code + 1], column));
}

size_t RequireColumn(const Schema& schema, std::string_view name, const Phrase& option,
                     std::string_view advice) {
  std::vector<std::string> names;
  names.reserve(schema.columns.size());
  for (const Column& column : schema.columns) names.push_back(column.name);
  if (const std::optional<size_t> index = FindName(name, names)) return *index;
  FailUsage("{} names {}, which is not a column in {}.{}{}", option, Quoted(name), schema.source,
            Suggest(name, names), advice);
}

std::vector<std::optional<Role>> RolesByColumn(const Roles& roles, const Schema& schema) {
  if (!roles.protect.empty() && !roles.rest) {
    FailUsage("{} needs {} keep or {} drop, for the columns that it does not name.",
              Option("protect"), Option("rest"), Option("rest"));
  }
  if (roles.protect.empty() && roles.rest)
    FailUsage("{} goes with {}.", Option("rest"), Option("protect"));
  std::vector<std::optional<Role>> given(schema.columns.size());
  const auto assign = [&](const std::vector<std::string>& names, Role role) {
    for (const std::string& name : names) {
      auto& slot = given[RequireColumn(schema, name, Option(Name(role)))];
      if (slot && slot != role) {
        FailUsage("{} and {} both name {}.", Option(Name(*slot)), Option(Name(role)), Quoted(name));
      }
      slot = role;
    }
  };
  assign(roles.protect, Role::kProtect);
  assign(roles.keep, Role::kKeep);
  assign(roles.drop, Role::kDrop);
  for (size_t c = 0; c < given.size(); ++c) {
    if (schema.columns[c].derived) {
      if (given[c] == Role::kKeep) {
        FailUsage("{} names {}, which is derived from released cells.\nKeep its source instead.",
                  Option("keep"), Quoted(schema.columns[c].name));
      }
      const bool drops = given[c].value_or(roles.rest.value_or(Role::kProtect)) == Role::kDrop;
      given[c] = drops ? std::optional(Role::kDrop) : std::nullopt;
    }
    // `--rest keep` must not publish an identifier that the schema drops.
    if (!given[c] && schema.columns[c].role != Role::kDrop) given[c] = roles.rest;
  }
  return given;
}

void ApplyRoles(const Roles& roles, Schema& schema) {
  const std::vector<std::optional<Role>> given = RolesByColumn(roles, schema);
  bool protects = false;
  for (size_t c = 0; c < given.size(); ++c) {
    Column& column = schema.columns[c];
    column.open |= given[c] == Role::kProtect && !column.is_protected() && column.present() == 0;
    SetRole(given[c], column);
    protects |= column.is_protected();
    if (!column.is_protected()) {
      column.epsilon.reset();
      column.matrix.clear();
    }
  }
  if (!protects && schema.rest != Role::kProtect)
    FailUsage("no column is left to protect: every one is kept or dropped.\nProtect at least one.");
  if (const auto problem = ResolveStructure(schema)) {
    FailUsage(In(schema.source), "with these roles, {}", *problem);
  }
}

}  // namespace twofold

#include "verbs/planned_schema.h"

#include "base/message.h"
#include "base/text.h"
#include "files/small_file.h"
#include "inspect/prepare/prepare.h"
#include "schema/linked/record.h"
#include "schema/linked/resolve.h"
#include "schema/linked/split.h"
#include "schema/schema_io.h"
#include "schema/schema_node.h"
#include "schema/unit.h"
#include "verbs/release_linked.h"

namespace twofold {
namespace {

/// The values of a column that references a public table are that table's keys.
void GuessPublicKeys(const Job& job, LinkedSchema& schema) {
  constexpr size_t kGuessedKeys = 10;
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    for (size_t c = 0; c < schema.tables[t].schema.columns.size(); ++c) {
      Column& column = schema.tables[t].schema.columns[c];
      if (column.role == Role::kDrop || !schema.FindPublic(column.references)) continue;
      Warn(job.monitor(),
           "the values of {} are the keys of {}, so {} invented ones stand in for them.\nFor the "
           "plan that `release` would use, name the tables with {}.",
           Quoted(schema.NameOf(t, c)), Quoted(column.references), kGuessedKeys, Option("tables"));
      while (column.values.size() < kGuessedKeys)
        column.values.push_back(fmt::format("key {}", column.values.size() + 1));
    }
  }
}

Schema RecordSchema(const Job& job, LinkedSchema schema) {
  if (job.Has("tables")) {
    const LinkedInput input = job.LinkedTables("tables", "the frames", {});
    return RecordOf(PrepareLinked(input, schema, {}, job.roles(), 1, job.monitor()),
                    job.budget().trust)
        .schema;
  }
  ResolveRoles(job.roles(), schema, job.monitor());
  GuessPublicKeys(job, schema);
  return RecordOf(schema, job.budget().trust).schema;
}

}  // namespace

Schema SchemaToPlan(const Job& job) {
  // The file may be a pipe, which can be read only once.
  const auto path = job.Path("schema");
  const std::string source = path ? path->string() : Schema().source;
  const auto toml = path ? ReadSmallFile(*path, kMaxSchemaBytes) : job.Text("schema");
  const Json json = toml ? Json() : ParseJson(job.Get<Bytes>("schema")->data, source);
  if (toml ? IsLinkedSchema(*toml, source) : IsLinkedSchemaJson(json, source)) {
    CheckLinkedBudget(job.budget());
    return RecordSchema(
        job, toml ? ParseLinkedSchema(*toml, source) : LinkedSchemaFromJson(json, source));
  }
  if (job.Has("tables")) FailUsage("{} goes with a schema of linked tables.", Option("tables"));
  Schema schema = toml ? ParseSchema(*toml, source) : SchemaFromJson(json, source);
  ApplyUnit({}, schema);
  ApplyRoles(job.roles(), schema);
  if (!schema.unit) return schema;
  CheckLinkedBudget(job.budget());
  return RecordOf(SplitByUnit(std::move(schema)), job.budget().trust).schema;
}

}  // namespace twofold

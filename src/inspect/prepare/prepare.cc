#include "inspect/prepare/prepare.h"

#include "base/fail.h"
#include "base/text.h"
#include "input/column_match.h"
#include "input/reblock.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_linked.h"
#include "inspect/prepare/public_tables.h"
#include "schema/linked/resolve.h"
#include "schema/linked/split.h"
#include "schema/schema_io.h"
#include "schema/unit.h"

namespace twofold {

LinkedSchema PrepareLinked(const LinkedInput& input, const std::optional<LinkedSchema>& given,
                           const std::optional<std::string>& unit, const Roles& roles,
                           size_t threads, Monitor& monitor) {
  LinkedSchema schema =
      given ? *given
            : ParseLinkedSchema(
                  DraftLinkedSchema(input, unit, roles, {.min_count = 1}, threads, monitor),
                  "the drafted schema");
  if (unit && Folded(*unit) != Folded(schema.tables[0].name)) {
    FailUsage("{} names {}, and the unit of {} is {}.\nLeave {} out.", Option("unit"),
              Quoted(*unit), schema.source, Quoted(schema.tables[0].name), Option("unit"));
  }
  for (PrivateTable& table : schema.tables) {
    const TableSource& source = input.at(table.name);
    if (!table.schema.rest) continue;
    ListRest(source.open(&table.schema)->info(), table.schema);
    table.schema.rest = Role::kDrop;
  }
  ResolveRoles(roles, input.names(), schema, monitor);
  ReadPublicKeys(input, schema);
  return schema;
}

LinkedSchema PrepareUnits(const TableSource& source, const std::optional<Schema>& given,
                          const Unit& flags, const Roles& roles, size_t threads, Monitor& monitor) {
  Schema schema;
  if (given) {
    schema = *given;
    DraftOpenColumns(source, roles, threads, monitor, schema);
  } else if (source.repeatable) {
    schema = DraftSchema(source, roles, threads, monitor, {.id = flags.id, .min_count = 1}).schema;
    ApplyUnit(flags, schema);
  } else {
    FailUsage("standard input and pipes can be read only once, so they need {}.", Option("schema"));
  }
  return SplitByUnit(std::move(schema));
}

LinkedInput InputOfUnits(const TableSource& source, const LinkedSchema& schema) {
  // Both passes must find the same rows and read them alike, so they open the file with one schema.
  const Schema whole = Rejoined(schema);
  const TableSource table =
      source.repeatable
          ? TableSource{[source, whole](const Schema*) { return source.open(&whole); }}
          : HeldInMemory(*source.open(&whole));
  return {"the input", {{schema.tables[0].name, table}, {schema.tables[1].name, table}}};
}

}  // namespace twofold

// A schema under review.

#include "inspect/draft/draft.h"
#include "inspect/review/cell_counts.h"
#include "inspect/review/edits.h"
#include "inspect/review/outline.h"
#include "schema/linked/resolve.h"
#include "schema/linked/split.h"
#include "schema/schema_io.h"
#include "verbs/delivery.h"
#include "verbs/workbench/given.h"

namespace twofold {
namespace {

/// A schema that is too malformed for an outline is refused as a release would refuse it.
Json OutlineOfGiven(const Job& job, const TomlEditor& schema) {
  try {
    return OutlineOf(schema);
  } catch (const Json::exception&) {
    if (schema.document().contains("tables")) std::ignore = job.linked_schema();
    std::ignore = job.schema();
    throw;
  }
}

}  // namespace

/// The OutlineOf the schema, after any "edits".
void EditVerb(const Job& job, Delivery& result) {
  TomlEditor schema = GivenSchema(job);
  result.figures = FromJsonOptions([&] {
    if (!job.Has("edits")) return OutlineOfGiven(job, schema);
    for (const Json& edit : GivenJson(job, "edits")) ApplyEdit(edit, schema);
    // The answer is what the new text says.
    return OutlineOf({schema.text(), Schema().source});
  });
}

/// Refuses a schema as a release would, whatever its table and budget.
void CheckVerb(const Job& job, Delivery& result) {
  if (GivenSchema(job).document().contains("tables")) {
    LinkedSchema schema = job.linked_schema().value();
    ResolveRoles({}, schema, job.monitor());
  } else {
    Schema schema = job.schema().value();
    Roles roles;
    DropId(schema.unit.value_or(Unit()).id, schema, roles);
    ApplyRoles(roles, schema);
    if (schema.unit) std::ignore = SplitByUnit(std::move(schema));
  }
  result.figures = {Json::object(), ""};
}

void HistogramVerb(const Job& job, Delivery& result) {
  result.figures = FromJsonOptions([&] {
    return HistogramOf(GivenJson(job, "cells"), GivenJson(job, "column"), GivenSchema(job));
  });
}

}  // namespace twofold

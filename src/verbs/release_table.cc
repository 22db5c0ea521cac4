#include "verbs/release_table.h"

#include <algorithm>

#include "inspect/draft/draft.h"
#include "inspect/traps/trap_watch.h"
#include "privacy/boundary/protect.h"
#include "privacy/boundary/table_people.h"
#include "schema/schema_io.h"
#include "steps/plan/make_plan.h"
#include "steps/publish/table_rows.h"

namespace twofold {
namespace {

Schema SchemaFor(const TableSource& source, const TableOptions& options, Monitor& monitor) {
  if (options.schema) {
    Schema schema = *options.schema;
    ApplyRoles(options.roles, schema);
    return schema;
  }
  if (options.keying.id) {
    FailUsage("{} needs {}: value lists read from the data would change the plan between waves.",
              Option("id"), Option("schema"));
  }
  if (!source.repeatable) {
    FailUsage(
        "standard input and pipes can be read only once, so they need {}.\nDraft one from a file "
        "with `twofold schema`.",
        Option("schema"));
  }
  return DraftSchema(source, options.roles, options.threads, monitor).schema;
}

std::shared_ptr<const Plan> PlanFor(const TableSource& source, const TableOptions& options,
                                    Monitor& monitor) {
  CheckBudget(options.budget);
  Schema schema = SchemaFor(source, options, monitor);
  WarnOfDomains(schema, !options.schema, monitor);
  return std::make_shared<const Plan>(MakePlan(std::move(schema), options.budget));
}

}  // namespace

Released ReleaseTable(const TableSource& source, const TableSink& sink, const TableOptions& options,
                      Monitor& monitor) {
  const size_t threads = options.threads;
  const auto plan = options.plan ? options.plan : PlanFor(source, options, monitor);
  TrapWatch traps;
  TablePeople people(source, options.shuffle, traps);
  Sealed sealed = Protect(people, plan, options.keying, threads, monitor);
  traps.Report(options.shuffle, monitor);
  if (sealed.rows() == 0) FailInput("{}: the table has no rows.", sealed.shapes[0].info.source);
  TableRows rows(sink);
  return Publish(std::move(sealed), rows,
                 {.shuffle = options.shuffle, .threads = threads, .full_tally = options.full_tally},
                 monitor);
}

}  // namespace twofold

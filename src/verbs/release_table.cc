#include "verbs/release_table.h"

#include <algorithm>

#include "boundary/protect/protect.h"
#include "boundary/protect/table_people.h"
#include "inspect/traps/trap_watch.h"
#include "schema/schema_io.h"
#include "steps/plan/make_plan.h"
#include "steps/plan/plan_io.h"
#include "steps/publish/table_rows.h"
#include "verbs/cells_hash.h"
#include "verbs/complete_schema.h"
#include "verbs/key_check.h"

namespace twofold {
namespace {

std::shared_ptr<const Plan> PlanFor(const TableOptions& options, TableSource& source,
                                    Monitor& monitor) {
  CheckBudget(options.budget);
  auto [schema, read] = CompleteSchema(source, options, monitor);
  source = std::move(read);
  auto plan = std::make_shared<const Plan>(MakePlan(std::move(schema), options.budget));
  CheckKeyForRelease(options.keying, options.budget, *plan);
  return plan;
}

}  // namespace

Released ReleaseTable(TableSource source, const TableSink& sink, const TableOptions& options,
                      Monitor& monitor) {
  const size_t threads = options.threads;
  const auto plan = options.plan ? options.plan : PlanFor(options, source, monitor);
  TrapWatch traps(/*refuse_ids=*/!options.published && !options.keying.id);
  TablePeople people(source, options.shuffle, traps);
  Sealed sealed = Protect(people, plan, options.keying, threads, monitor);
  CheckKeyForTable(options.keying, plan->schema, sealed.shapes[0]);
  traps.Report(options.shuffle, monitor);
  if (sealed.rows() == 0) FailInput(In(sealed.shapes[0].info.source), "the table has no rows.");
  CellsHash cells;
  TableRows rows(cells.Watching(plan->schema, sink));
  const PublishOptions publishing{
      .shuffle = options.shuffle, .threads = threads, .full_tally = options.full_tally};
  Released released = Publish(std::move(sealed), rows, publishing, monitor);
  released.receipt["plan"] = WithoutMerged(*plan).id;
  released.receipt[kCellsHash] = cells.Hex();
  return released;
}

}  // namespace twofold

#include "inspect/traps/id_watch.h"
#include "verbs/delivery.h"

namespace twofold {

/// Refuses a repeated id for an engine whose parts each see only some of a person's rows. The
/// figures name the columns that the engine should bring here.
void IdsVerb(const Job& job, Delivery& result) {
  const std::shared_ptr<const Plan> plan = job.plan();
  result.figures = {Json::array(), ""};
  if (plan->schema.rows_are_people) return;
  const std::unique_ptr<TableReader> reader = job.Table("data", "the frame", {}).open(nullptr);
  IdWatch ids(plan->schema, reader->info());
  CellBlock block;
  for (size_t index = 0; reader->Next(block); ++index) ids.Observe(index, block);
  ids.RefuseRepeats();
  result.figures->json = ids.Columns();
}

}  // namespace twofold

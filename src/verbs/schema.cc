#include <algorithm>

#include "input/reblock.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_linked.h"
#include "inspect/draft/draft_unit.h"
#include "inspect/traps/id_watch.h"
#include "schema/unit.h"
#include "verbs/delivery.h"

namespace twofold {
namespace {

/// The columns of an id that repeats, if the table has one.
std::vector<std::string> RepeatedId(const TableSource& source, const Schema& drafted) {
  const std::unique_ptr<TableReader> reader = source.open(nullptr);
  IdWatch watch(drafted, reader->info());
  size_t index = 0;
  for (CellBlock block; reader->Next(block);) watch.Observe(index++, block);
  return watch.Repeated();
}

std::string DraftText(const Job& job, bool may_drop_all) {
  const size_t threads = job.threads();
  Unit unit = job.unit();
  const bool named = !unit.id.empty();
  DraftHints hints{job.Names("missing"), unit.id};
  hints.may_drop_all = may_drop_all;
  hints.min_count = job.Count("min-count").value_or(hints.min_count);
  if (hints.min_count == 0) FailUsage("{} must be at least 1.", Option("min-count"));
  if (job.IsLinked("data")) {
    return DraftLinkedSchema(job.LinkedTables("data", "the frames", job.reading()),
                             job.Text("unit"), job.roles(), hints, threads, job.monitor());
  }
  // Unlike a release, a draft needs no bound: it suggests one.
  if (Schema none; unit.max_rows) ApplyUnit(unit, none);
  TableSource source = job.Table("data", "the frame", job.reading());
  if (named && !source.repeatable) {
    const ReadOptions flags = source.flags;
    source = HeldInMemory(*source.open(nullptr));
    source.flags = flags;
  }
  Draft draft = DraftSchema(source, job.roles(), threads, job.monitor(), hints);
  draft.schema.header = job.reading().header.value_or(true);
  if (!named && source.repeatable) unit.id = RepeatedId(source, draft.schema);
  if (!unit.id.empty())
    draft.unit = DraftUnit(source, draft.schema, unit, named, hints.min_count, job.monitor());
  return RenderDraft(draft);
}

}  // namespace

void SchemaVerb(const Job& job, Delivery& result) {
  if (job.On("force") && !job.Has("output")) FailUsage("{} goes with -o.", Option("force"));
  result.Store("schema", [&] { return DraftText(job, /*may_drop_all=*/false); });
  if (!job.Has("output") && !job.context().in_memory)
    result.outputs().Stage("-").Write(result.file);
  if (job.Path("output").value_or("-") == "-") return;
  result.closing = fmt::format(
      "Wrote {}. It was read from the data: review it before you use it.\n", result.output_name());
}

/// The `toml` of a draft for the workbench, where a column that it drops can be described by hand.
void DraftVerb(const Job& job, Delivery& result) {
  result.figures = {{{"toml", DraftText(job, /*may_drop_all=*/true)}}, ""};
}

}  // namespace twofold

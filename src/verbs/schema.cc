#include <algorithm>

#include "input/reblock.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_linked.h"
#include "inspect/draft/row_bound.h"
#include "verbs/delivery.h"

namespace twofold {
namespace {

/// Says how well the bound fits, or which one would.
void NoteRowBound(const TableSource& source, const Grouping& grouping, const Schema& schema,
                  size_t min_count, Monitor& monitor) {
  const std::vector<uint64_t> counts =
      RowsOfEachKey(source, {*grouping.person}, schema.missing, monitor);
  const size_t bound = grouping.max_rows.value_or(RoundRowBound(counts, min_count));
  monitor.Note(
      fmt::format("{} of {} have more than {}.\nPass {} and {} to `release` too, since a schema "
                  "does not hold them.",
                  counts.end() - std::ranges::upper_bound(counts, bound),
                  Counted(counts.size(), "person", "people"), Counted(bound, "row"),
                  Option("person"), Option("max-rows")));
}

std::string DraftText(const Job& job) {
  const size_t threads = job.threads();
  const Grouping grouping = job.grouping();
  DraftHints hints{job.Names("missing"), grouping.person};
  hints.min_count = job.Count("min-count").value_or(hints.min_count);
  if (hints.min_count == 0) FailUsage("{} must be at least 1.", Option("min-count"));
  // Unlike a release, a draft needs no bound: it suggests one.
  Grouping bounded = grouping;
  if (bounded.person && !bounded.max_rows) bounded.max_rows = 1;
  if (job.IsLinked("data", bounded)) {
    return DraftLinkedSchema(job.Tables("data", "the frames", job.reading()), job.Text("unit"),
                             job.roles(), hints, threads, job.monitor());
  }
  TableSource source = job.Table("data", "the frame", job.reading());
  if (grouping.person && !source.repeatable) {
    const ReadOptions flags = source.flags;
    source = HeldInMemory(*source.open(nullptr));
    source.flags = flags;
  }
  Draft draft = DraftSchema(source, job.roles(), threads, job.monitor(), hints);
  if (grouping.person) NoteRowBound(source, grouping, draft.schema, hints.min_count, job.monitor());
  draft.schema.header = job.reading().header.value_or(true);
  return RenderDraft(draft);
}

}  // namespace

void SchemaVerb(const Job& job, Delivery& result) {
  if (job.On("force") && !job.Has("output")) FailUsage("{} goes with -o.", Option("force"));
  result.Store([&] { return DraftText(job); });
  if (!job.Has("output") && !job.context().in_memory)
    result.outputs().Stage("-").Write(result.file);
  if (job.Path("output").value_or("-") == "-") return;
  result.closing = fmt::format(
      "Wrote {}. It was read from the data: review it before you use it.\n", result.output_name());
}

}  // namespace twofold

#include "inspect/draft/draft.h"
#include "inspect/draft/draft_linked.h"
#include "verbs/job.h"

namespace twofold {
namespace {

std::string DraftText(const Job& job) {
  const size_t threads = job.threads();
  if (job.IsLinked("data")) {
    return DraftLinkedSchema(job.Tables("data", "the frames", job.reading()), job.Text("unit"),
                             job.roles(), threads, job.monitor());
  }
  const TableSource source = job.Table("data", "the frame", job.reading());
  Draft draft = DraftSchema(source, job.roles(), threads, job.monitor());
  draft.schema.header = job.reading().header.value_or(true);
  return RenderDraft(draft);
}

}  // namespace

void SchemaVerb(Job& job, Result& result) {
  if (job.On("force") && !job.Has("output")) FailUsage("{} goes with -o.", Option("force"));
  if (!job.Has("output") && !job.context().in_memory) job.Set("output", std::filesystem::path("-"));
  result.file = job.Store([&] { return DraftText(job); });
  if (job.Path("output") == "-") return;
  result.closing = fmt::format(
      "Wrote {}. It was read from the data: review it before you use it.\n", job.output_name());
}

}  // namespace twofold

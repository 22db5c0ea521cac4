#include "steps/fit/model_io.h"
#include "steps/publish/learn.h"
#include "verbs/delivery.h"

namespace twofold {

void FitVerb(const Job& job, Delivery& result) {
  const CollectOptions options = job.collect_options();
  const std::shared_ptr<const Plan> plan = job.plan_to_collect();
  std::optional<Tally> tally;
  if (job.Has("tally")) tally = job.tally();
  result.Store("model", [&] {
    // Learn would refuse another plan's tally too, but only after the reports are read.
    if (tally) RequireTallyOf(*plan, *tally, "the tally");
    Sealed sealed = Collect(job.reports(), plan, options, job.monitor());
    const FittedModel model =
        Learn(std::move(sealed), tally ? &*tally : nullptr, options.threads, job.monitor());
    result.closing = fmt::format("Wrote the model of {} to {}.\n", Counted(model.rows, "report"),
                                 result.output_name());
    return FormatJson(ModelToJson(model));
  });
}

}  // namespace twofold

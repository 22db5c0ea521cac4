#include "steps/fit/model_io.h"
#include "steps/publish/learn.h"
#include "verbs/delivery.h"

namespace twofold {

void FitVerb(const Job& job, Delivery& result) {
  const Intake intake = job.intake();
  const std::shared_ptr<const Plan> plan = job.plan_to_collect();
  std::optional<Tally> tally;
  if (job.Has("tally")) tally = job.tally();
  result.Store([&] {
    // Learn would refuse another plan's tally too, but only after the reports are read.
    if (tally) RequireTallyOf(*plan, *tally, "the tally");
    Sealed sealed = Collect(job.reports(), plan, intake, job.monitor());
    const Model model =
        Learn(std::move(sealed), tally ? &*tally : nullptr, intake.threads, job.monitor());
    result.closing = fmt::format("Wrote the model of {} to {}.\n", Counted(model.rows, "report"),
                                 result.output_name());
    return FormatJson(ModelToJson(model));
  });
}

}  // namespace twofold

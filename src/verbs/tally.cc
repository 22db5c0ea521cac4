#include "steps/tally/tally_io.h"
#include "verbs/job.h"

namespace twofold {

void TallyVerb(Job& job, Result& result) {
  const Intake intake = job.intake();
  const std::shared_ptr<const Plan> plan = job.plan();
  result.file = job.Store([&] {
    const Tally tally = TallySources(job.reports(), plan, intake, job.monitor());
    result.reports = FactsOf(*plan, tally.rows());
    return FormatJson(TallyToJson(tally));
  });
  result.closing = fmt::format("Wrote the tally of {} to {}.\n",
                               Counted(result.reports->rows, "report"), job.output_name());
}

}  // namespace twofold

#include "boundary/protect/exact_counts.h"
#include "steps/tally/tally_io.h"
#include "verbs/delivery.h"
#include "verbs/plan_facts.h"

namespace twofold {

void TallyVerb(const Job& job, Delivery& result) {
  const CollectOptions options = job.collect_options();
  const std::shared_ptr<const Plan> plan = job.plan_to_collect();
  result.Store("tally", [&] {
    Tally tally = TallySources(job.reports(), plan, options, job.monitor());
    if (const auto packed = job.Get<Bytes>("counts")) {
      ExactCounts counts(*plan, packed->data);
      if (counts.rows() != tally.rows()) {
        FailSystem("{} people were counted, and {} have reports.", counts.rows(), tally.rows());
      }
      tally.tables = AddNoise(std::move(counts), *plan, Key::Fresh());
    }
    result.reports = FactsOf(*plan, tally.rows());
    return FormatJson(TallyToJson(tally));
  });
  result.closing = fmt::format("Wrote the tally of {} to {}.\n",
                               Counted(result.reports->rows, "report"), result.output_name());
}

}  // namespace twofold

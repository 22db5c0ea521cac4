#include "output/companion/estimates.h"
#include "verbs/job.h"

namespace twofold {

void EstimateVerb(Job& job, Result& result) {
  if (!job.Has("by")) {
    FailUsage("{} is required.{}", Option("by"),
              job.context().in_memory ? "" : "\nSee `twofold estimate --help`.");
  }
  const Tally tally = job.tally();
  const Json estimate = EstimateShares(tally, job.Names("by"));
  result.figures = {estimate, EstimateText(estimate)};
  if (job.On("json")) return;
  result.closing =
      fmt::format("Shares of {}, with 95% intervals.\n", Counted(tally.rows(), "person", "people"));
}

}  // namespace twofold

#pragma once

#include <memory>

#include "steps/collect/report_source.h"
#include "steps/reports/sealed.h"
#include "steps/tally/tally.h"
#include "twofold/monitor.h"

namespace twofold {

// Reports that were made elsewhere, as JSON Lines. No result depends on the number of threads.

/// How reports are read. The monitor is warned of skipped ones, and told of resent ones.
struct CollectOptions {
  bool skip_invalid = false;
  size_t threads = 1;
};

/// The reports of `plan` in `sources`, which may be empty, for Learn or Publish.
[[nodiscard]] Sealed Collect(const ReportSources& sources, const std::shared_ptr<const Plan>& plan,
                             const CollectOptions& options, Monitor& monitor);

/// The sum of `sources`, each of which holds reports or a tally of `plan`. They may be empty.
[[nodiscard]] Tally TallySources(const ReportSources& sources,
                                 const std::shared_ptr<const Plan>& plan,
                                 const CollectOptions& options, Monitor& monitor);

}  // namespace twofold

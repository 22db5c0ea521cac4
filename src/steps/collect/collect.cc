#include "steps/collect/collect.h"

#include "base/fail.h"
#include "steps/collect/opened_source.h"
#include "steps/collect/report_reader.h"

namespace twofold {

Sealed Collect(const ReportSources& sources, const std::shared_ptr<const Plan>& plan,
               const CollectOptions& options, Monitor& monitor) {
  WarnOfLargeStore(*plan, monitor);
  Sealed sealed(plan, BatchRows(*plan));
  ReportStore& store = *sealed.reports;
  const ReportSink sink{.any_order = [&](const Reports&) { store.Flush(); },
                        .in_order = [&](const Reports& reports) { store.Add(reports); }};
  ReportReader reader(*plan, options, sink, monitor);
  for (const ReportSource& source : sources) {
    const OpenedSource opened = OpenSource(source);
    if (!opened.lines) {
      FailInput("{} is a tally, and this step needs the reports themselves.", source.name);
    }
    reader.Read(source, *opened.lines);
  }
  reader.Finish();
  store.Finish();
  return sealed;
}

}  // namespace twofold

#include "steps/publish/learn.h"

#include <algorithm>
#include <optional>

#include "base/pipeline.h"
#include "steps/reports/batch_cutter.h"
#include "steps/restore/calibrate.h"
#include "steps/tally/counter.h"

namespace twofold {
namespace {

std::vector<Reports> SampleReports(const ReportStore& store, const Key& key, const Effort& effort) {
  const auto rows = store.SampleRows(CalibrationRows(*store.plan(), store.rows()), key);
  // Small parts keep every thread busy.
  BatchCutter parts(std::min<size_t>(BatchRows(*store.plan()), 2048));
  std::vector<Reports> taken(Pipeline::Slots(effort.threads));
  size_t fetched = 0;
  const auto take = [&](size_t slot, size_t batch, size_t) {
    taken[slot] = rows[batch].empty() ? Reports() : store.ReadSome(batch, rows[batch]);
    taken[slot].kept.clear();
  };
  Pipeline{[&](size_t) { return fetched++ < rows.size(); }, take,
           [&](size_t slot) { parts.Add(taken[slot]); }, effort.poll}
      .Run(effort.threads);
  parts.Finish();
  return parts.Take();
}

}  // namespace

Tally TallyReports(const ReportStore& store, const Tally& start, size_t threads, Monitor& monitor) {
  struct Worker {
    std::optional<Counter> counter;
    Reports reports;
  };
  std::vector<Worker> workers(threads);
  std::atomic<size_t> fetched = 0;
  const auto count = [&](size_t, size_t batch, size_t thread) {
    Worker& worker = workers[thread];
    if (!worker.counter) worker.counter.emplace(EmptyTally(start.plan, start.crossings));
    store.Read(batch, worker.reports);
    worker.counter->Add(worker.reports);
  };
  Pipeline{.fetch = [&](size_t) { return fetched++ < store.batches(); },
           .work = count,
           .poll =
               [&] {
                 monitor.Progress("Tallying", std::min<size_t>(fetched, store.batches()),
                                  store.batches());
               }}
      .Run(threads);
  Tally tally = start;
  for (const Worker& worker : workers) {
    if (worker.counter) tally += worker.counter->tally();
  }
  return tally;
}

Model Learn(const Tally& tally, const ReportStore& store, const Key& key, size_t threads,
            Monitor& monitor, const std::function<void(Model&)>& revise) {
  const Effort effort{threads, [&] { monitor.Progress("Fitting", 0, 0); }};
  Model model = Fit(tally, effort);
  if (revise) revise(model);
  if (store.rows() > 0 && NeedsCalibration(*tally.plan)) {
    Calibrate(tally, SampleReports(store, key.Derive("sample"), effort), effort, model);
  }
  return model;
}

}  // namespace twofold

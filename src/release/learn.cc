#include "release/learn.h"

#include <algorithm>
#include <optional>

#include "core/pipeline.h"
#include "core/random.h"
#include "restore/calibrate.h"
#include "tally/counter.h"

namespace twofold {
namespace {

/// A random part of evenly spaced batches, so that a sorted table is still covered.
std::vector<Reports> SampleReports(const ReportStore& store, const Key& key, const Effort& effort) {
  constexpr size_t kMostBatches = 64;
  // Small parts keep every thread busy.
  constexpr size_t kPartRows = 2048;
  const auto wanted = static_cast<double>(CalibrationRows(*store.plan(), store.rows()));
  const auto rows = static_cast<double>(store.rows());
  const size_t taken = rows <= wanted ? store.batches() : std::min(store.batches(), kMostBatches);
  const double chance =
      wanted / rows * static_cast<double>(store.batches()) / static_cast<double>(taken);
  std::vector<std::vector<Reports>> parts(taken);
  const auto take = [&](size_t i) {
    Reports reports;
    store.Read((2 * i + 1) * store.batches() / (2 * taken), reports);
    RandomStream random(key, i);
    std::vector<uint32_t> chosen;
    for (uint32_t row = 0; row < reports.rows(); ++row) {
      if (random.Uniform() < chance) chosen.push_back(row);
    }
    for (size_t first = 0; first < chosen.size(); first += kPartRows) {
      const size_t count = std::min(kPartRows, chosen.size() - first);
      parts[i].push_back(SelectRows(reports, std::span(chosen).subspan(first, count)));
    }
  };
  ParallelFor(effort.threads, taken, take, effort.poll);
  std::vector<Reports> sample;
  for (std::vector<Reports>& part : parts) std::ranges::move(part, std::back_inserter(sample));
  return sample;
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
  Pipeline{.fetch = [&](size_t) { return fetched < store.batches() && ++fetched > 0; },
           .work = count,
           .poll = [&] { monitor.Progress("Tallying", fetched, store.batches()); }}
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

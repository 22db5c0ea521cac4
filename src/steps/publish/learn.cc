#include "steps/publish/learn.h"

#include <optional>

#include "base/fail.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "steps/reports/shuffle.h"
#include "steps/restore/regress.h"
#include "steps/tally/counter.h"

namespace twofold {
namespace {

Reports SampleReports(const ReportStore& store, const Key& key, const Executor& executor) {
  const auto rows = store.SampleRows(RegressionRows(*store.plan()), key);
  Reports sample;
  std::vector<Reports> taken(Pipeline::Slots(executor.threads));
  size_t fetched = 0;
  std::vector<Reports> whole(executor.threads);
  const auto take = [&](size_t slot, size_t batch, size_t thread) {
    if (!rows[batch].empty()) store.ReadCoded(batch, whole[thread]);
    taken[slot] = rows[batch].empty() ? Reports() : SelectRows(whole[thread], rows[batch]);
  };
  const auto append = [&](size_t slot) {
    if (taken[slot].rows() > 0) AppendRows(taken[slot], 0, taken[slot].rows(), sample);
  };
  Pipeline{[&](size_t) { return fetched++ < rows.size(); }, take, append, executor.poll}.Run(
      executor.threads);
  return sample;
}

/// The same for the same reports in the same order, and a secret from anybody who has not seen
/// them.
Key KeyOfReports(const ReportStore& store) {
  Hasher hasher;
  hasher.Add("fit").Add(store.plan()->id);
  Reports reports;
  for (size_t batch = 0; batch < store.batches(); ++batch) {
    store.ReadUncoded(batch, reports);
    hasher.Add(reports.folds);
    for (const Answers& answers : reports.answers) hasher.Add(answers.rows).Add(answers.codes);
  }
  return hasher.Finish();
}

}  // namespace

Tally TallyOf(const Sealed& sealed, bool crossed, size_t threads, Monitor& monitor) {
  const ReportStore& store = *sealed.reports;
  const std::shared_ptr<const Plan>& plan = store.plan();
  Tally tally = crossed || plan->preset().mixture() ? EmptyTally(plan) : EmptyTally(plan, {});
  struct Worker {
    std::optional<Counter> counter;
    Reports reports;
  };
  std::vector<Worker> workers(threads);
  const auto count = [&](size_t, size_t batch, size_t thread) {
    Worker& worker = workers[thread];
    if (!worker.counter) worker.counter.emplace(tally);
    store.ReadCoded(batch, worker.reports);
    worker.counter->Add(worker.reports);
  };
  OverBatches(store, "Tallying", monitor, count).Run(threads);
  for (const Worker& worker : workers) {
    if (worker.counter) tally += worker.counter->tally();
  }
  tally.tables = sealed.tables;
  return tally;
}

FittedModel Learn(const Tally& tally, const ReportStore& store, const Key& key, size_t threads,
                  Monitor& monitor, const std::function<void(FittedModel&)>& revise) {
  const Executor executor{threads, [&] { monitor.Progress("Fitting", 0, 0); }};
  FittedModel model = Fit(tally, executor);
  if (revise) revise(model);
  if (store.rows() > 0 && DrawsByRegression(*tally.plan)) {
    FitRegressions(tally, SampleReports(store, key.Derive("sample"), executor), executor, model);
  }
  return model;
}

FittedModel Learn(Sealed sealed, const Tally* tally, size_t threads, Monitor& monitor) {
  if (tally != nullptr) RequireTallyOf(*sealed.plan, *tally, "the tally");
  if (sealed.rows() == 0) FailInput("there are no reports to fit a model to.");
  if (tally != nullptr && tally->rows() < sealed.rows()) {
    FailInput("the tally counts {}, fewer than the {} given.\nTally all of them first.",
              Counted(tally->rows(), "person", "people"), Counted(sealed.rows(), "report"));
  }
  // The fit samples people and draws their rows in order, which must not tell whose report is
  // whose.
  sealed.key = KeyOfReports(*sealed.reports);
  if (DrawsByRegression(*sealed.plan)) ShufflePeople(sealed, threads, monitor);
  return Learn(tally != nullptr ? *tally : TallyOf(sealed, false, threads, monitor),
               *sealed.reports, sealed.key, threads, monitor);
}

}  // namespace twofold

#include "steps/publish/publish.h"

#include "steps/receipt/receipt.h"
#include "steps/receipt/recipe.h"
#include "steps/receipt/summary.h"
#include "steps/reports/kept_domains.h"
#include "steps/restore/raking.h"
#include "steps/restore/restorer.h"

namespace twofold {
namespace {

Notation NotationOf(const Sealed& sealed) {
  return sealed.shapes.empty() ? Notation() : sealed.shapes[0].info.notation;
}

Model LearnFor(const RowSink& rows, Sealed& sealed, const PublishOptions& options, Tally& tally,
               Monitor& monitor) {
  ReportStore& store = *sealed.reports;
  const Notation notation = NotationOf(sealed);
  // A curator has derived the kept columns' values already, to count them.
  const bool derives = !sealed.plan->curated() && LacksKeptDomains(*sealed.plan);
  store.Recode(
      derives ? WithKeptDomains(store, notation, sealed.key, options.threads) : store.plan(),
      notation);
  tally = TallyOf(sealed, options.full_tally, options.threads, monitor);
  return Learn(tally, store, sealed.key, options.threads, monitor,
               [&](Model& model) { rows.Revise(tally, model, monitor); });
}

Coverage RestoreAll(const Sealed& sealed, const Model& model, RowSink& rows,
                    const PublishOptions& options, Monitor& monitor) {
  const size_t threads = options.threads;
  // Starting the output's way to the disk takes as long as restoring a few batches.
  const size_t slots = threads == 1 ? 1 : Pipeline::Slots(threads) + 6;
  rows.Start({sealed, model, options.shuffle, threads, slots});
  const Restorer restorer(
      model, options.shuffle || options.secret_order ? Order::kSecret : Order::kPublic);
  const Key draws = sealed.key.Derive("draws");
  struct Worker {
    Reports reports;
    Coverage coverage;
  };
  std::vector<Worker> workers(threads);
  const auto restore = [&](size_t slot, size_t batch, size_t thread) {
    Reports& reports = workers[thread].reports;
    sealed.reports->Read(batch, reports);
    workers[thread].coverage.Add(*model.plan, reports);
    RandomStream random(draws, batch);
    RestoreTrace trace;
    Restored people{
        restorer.Restore(reports, random, model.plan->preset().mixture() ? &trace : nullptr),
        std::move(reports.kept)};
    people.classes = std::move(trace.classes);
    rows.Render(slot, people, random);
    reports.kept = std::move(people.kept);
  };
  Raking* const raking = rows.raking();
  if (raking != nullptr) {
    OverBatches(*sealed.reports, "Raking", monitor, restore, [](size_t) {}).Run(threads, slots);
    raking->Solve();
    for (Worker& worker : workers) worker.coverage = {};
  }
  OverBatches(*sealed.reports, "Restoring", monitor, restore, [&](size_t slot) {
    rows.Append(slot);
  }).Run(threads, slots);
  if (const auto warning = raking != nullptr ? raking->Shortfall() : std::nullopt)
    monitor.Warn(*warning);
  Coverage coverage;
  for (const Worker& worker : workers) {
    coverage.rows += worker.coverage.rows;
    coverage.asked_cells += worker.coverage.asked_cells;
  }
  return coverage;
}

}  // namespace

std::string NoiseName(const Sealed& sealed) {
  // An option can change a curator's counts, and so their noise, under the same key.
  Hasher hasher(sealed.key.Derive("ledger"));
  for (const std::vector<int64_t>& table : sealed.tables) hasher.Add(table);
  return ToHex(hasher.Finish().bytes());
}

Released Publish(Sealed sealed, RowSink& rows, const PublishOptions& options, Monitor& monitor) {
  Released released{.noise = NoiseName(sealed)};
  if (options.model != nullptr && options.full_tally)
    released.tally = TallyOf(sealed, /*crossed=*/false, options.threads, monitor);
  const Model model = options.model != nullptr
                          ? *options.model
                          : LearnFor(rows, sealed, options, released.tally, monitor);
  const Coverage coverage = RestoreAll(sealed, model, rows, options, monitor);
  const bool shuffled = options.shuffle || options.secret_order || sealed.shuffled;
  released.receipt = MakeReceipt(model, coverage, shuffled, sealed.randomness);
  released.receipt["plan"] = sealed.plan->id;
  released.receipt["recipe"] =
      RecipeToJson(*sealed.plan, sealed.randomness == Randomness::kCollected, NotationOf(sealed));
  rows.Finish(released.receipt);
  if (const std::optional<std::string> warning = NoiseWarning(released.receipt))
    monitor.Warn(*warning);
  return released;
}

}  // namespace twofold

#include "steps/publish/publish.h"

#include "base/message.h"
#include "privacy/mechanism/shuffling.h"
#include "steps/receipt/receipt.h"
#include "steps/receipt/recipe.h"
#include "steps/receipt/shuffled_guarantee.h"
#include "steps/receipt/summary.h"
#include "steps/reports/kept_domains.h"
#include "steps/reports/kept_groups.h"
#include "steps/reports/shuffle.h"
#include "steps/restore/raking.h"
#include "steps/restore/restorer.h"

namespace twofold {
namespace {

Notation NotationOf(const Sealed& sealed) {
  return sealed.shapes.empty() ? Notation() : sealed.shapes[0].info.notation;
}

FittedModel LearnFor(const RowSink& rows, Sealed& sealed, const PublishOptions& options,
                     Tally& tally, Monitor& monitor) {
  ReportStore& store = *sealed.reports;
  const Notation notation = NotationOf(sealed);
  // A curator has derived the kept columns' values already, to count them.
  const bool derives = !sealed.plan->curated() && LacksKeptDomains(*sealed.plan);
  store.Recode(
      derives ? WithKeptDomains(store, notation, sealed.key, options.threads) : store.plan(),
      notation);
  tally = TallyOf(sealed, options.full_tally, options.threads, monitor);
  return Learn(tally, store, sealed.key, options.threads, monitor,
               [&](FittedModel& model) { rows.Revise(tally, model, monitor); });
}

/// What the receipt needs to know of the restored rows.
struct Restoration {
  Coverage coverage;
  ReleasedTables tables;
  KeptGroups groups;
};

/// Whether all that is published follows from the people's reports without their order.
/// src/privacy/README.md says why each condition is needed.
bool HidesWhoseReportIsWhose(const Sealed& sealed, const FittedModel& model) {
  return sealed.shuffled && !sealed.plan->curated() &&
         sealed.randomness != Randomness::kKeyedById && model.rows == sealed.rows();
}

Restoration RestoreAll(const Sealed& sealed, const FittedModel& model, RowSink& rows,
                       const PublishOptions& options, Monitor& monitor) {
  const size_t threads = options.threads;
  // Starting the output's way to the disk takes as long as restoring a few batches.
  const size_t slots = threads == 1 ? 1 : Pipeline::Slots(threads) + 6;
  rows.Start({sealed, model, threads, slots, monitor});
  const Restorer restorer(model, options.secret_order ? Order::kSecret : Order::kPublic);
  const Key draws = sealed.key.Derive("draws");
  std::vector<Reports> batches(threads);
  // With more groups than this, one of them is too small to gain from shuffling.
  const KeptGroups groups(sealed.rows() / FewestToShuffle(model.plan->epsilon));
  std::vector<Restoration> parts(threads, {{}, ReleasedTables(model, sealed.rows()), groups});
  const bool hides = HidesWhoseReportIsWhose(sealed, model);
  Raking* const raking = rows.raking();
  const auto restore = [&](size_t slot, size_t batch, size_t thread) {
    Reports& reports = batches[thread];
    sealed.reports->Read(batch, reports);
    RandomStream random(draws, batch);
    const bool counts = raking == nullptr || raking->solved();
    if (counts) parts[thread].coverage.Add(*model.plan, reports);
    if (counts && hides) parts[thread].groups.Add(model.plan->schema, reports);
    Restored people{restorer.Restore(reports, random), std::move(reports.kept)};
    rows.Complete(slot, people, reports.kept_codes, random);
    RandomStream counted(draws.Derive("counted"), batch);
    if (counts) parts[thread].tables.Add(reports.rows(), people.codes, reports.kept_codes, counted);
    rows.Render(slot, people, random);
    reports.kept = std::move(people.kept);
  };
  if (raking != nullptr) {
    OverBatches(*sealed.reports, "Raking", monitor, restore, [](size_t) {}).Run(threads, slots);
    raking->Solve();
  }
  OverBatches(*sealed.reports, "Restoring", monitor, restore, [&](size_t slot) {
    rows.Append(slot);
  }).Run(threads, slots);
  if (const auto warning = raking != nullptr ? raking->Shortfall() : std::nullopt)
    Warn(monitor, "{}", *warning);
  for (const Restoration& part : std::span(parts).subspan(1)) {
    parts[0].coverage.rows += part.coverage.rows;
    parts[0].coverage.asked_cells += part.coverage.asked_cells;
    parts[0].tables += part.tables;
    parts[0].groups += part.groups;
  }
  return std::move(parts[0]);
}

}  // namespace

std::string NoiseName(const Sealed& sealed) {
  // An option can change a curator's counts, and so their noise, under the same key.
  Hasher hasher(sealed.key.Derive("ledger"));
  for (const std::vector<int64_t>& table : sealed.tables.cells) hasher.Add(table);
  return ToHex(hasher.Finish().bytes());
}

Released Publish(Sealed sealed, RowSink& rows, const PublishOptions& options, Monitor& monitor) {
  Released released{.noise = NoiseName(sealed)};
  if (options.shuffle) ShufflePeople(sealed, options.threads, monitor);
  if (options.model != nullptr && options.full_tally)
    released.tally = TallyOf(sealed, /*crossed=*/false, options.threads, monitor);
  const FittedModel model = options.model != nullptr
                                ? *options.model
                                : LearnFor(rows, sealed, options, released.tally, monitor);
  const auto [coverage, tables, groups] = RestoreAll(sealed, model, rows, options, monitor);
  released.receipt = MakeReceipt(model, coverage, tables.misfits(),
                                 options.secret_order || sealed.shuffled, sealed.randomness);
  released.receipt["plan"] = sealed.plan->id;
  released.receipt["recipe"] =
      RecipeToJson(*sealed.plan, sealed.randomness == Randomness::kCollected, NotationOf(sealed));
  rows.Finish(released.receipt);
  tables.AddLostValues(released.receipt);
  if (HidesWhoseReportIsWhose(sealed, model))
    AddShuffledGuarantee(groups.smallest(), released.receipt);
  if (const std::optional<std::string> warning = NoiseWarning(released.receipt))
    Warn(monitor, "{}", *warning);
  return released;
}

Json ReceiptOfParts(const FittedModel& model, const Tally& tally, const Sealed& sample,
                    bool shuffled) {
  const Restorer restorer(model, shuffled ? Order::kSecret : Order::kPublic);
  ReleasedTables tables(model, sample.rows());
  RandomStream random(sample.key);
  Reports reports;
  for (size_t batch = 0; batch < sample.reports->batches(); ++batch) {
    sample.reports->Read(batch, reports);
    tables.Add(reports.rows(), restorer.Restore(reports, random), reports.kept_codes, random);
  }
  Json receipt =
      MakeReceipt(model, Coverage::Of(tally), tables.misfits(), shuffled, Randomness::kCollected);
  receipt["recipe"] = RecipeToJson(*model.plan, /*collected=*/true, {});
  tables.AddLostValues(receipt);
  return receipt;
}

}  // namespace twofold

#include "boundary/protect/protect.h"

#include <algorithm>

#include "base/fail.h"
#include "base/pipeline.h"
#include "boundary/protect/exact_counts.h"
#include "boundary/protect/randomize.h"
#include "steps/plan/make_plan.h"
#include "steps/reports/kept_domains.h"

namespace twofold {
namespace {

/// Passes each block to `protect`, and stores the reports that it returns with the kept cells.
using ProtectBlock = std::function<Reports(size_t slot, PeopleBlock& block)>;

PassResult StoreAll(People& people, Pass pass, const ProtectBlock& protect, ReportStore& store) {
  std::vector<Reports> slots(Pipeline::Slots(pass.threads));
  pass.work = [&](size_t slot, PeopleBlock block) {
    store.Flush();
    Reports reports = protect(slot, block);
    reports.kept = std::exchange(block.kept, std::move(slots[slot].kept));
    slots[slot] = std::move(reports);
  };
  pass.finish = [&](size_t slot) { store.Add(slots[slot]); };
  PassResult result = people.Read(pass);
  store.Finish();
  return result;
}

/// Randomizes every person once, and under a curator counts them too.
PassResult ProtectAll(People& people, const Pass& pass, Sealed& sealed, ExactCounts* whole) {
  const Plan& counted = *sealed.reports->plan();
  std::vector<ExactCounts> counts;
  std::vector<std::optional<KeptCoder>> coders(Pipeline::Slots(pass.threads));
  while (counts.size() < coders.size()) counts.emplace_back(counted);
  const auto protect = [&](size_t slot, PeopleBlock& block) {
    if (counted.curated()) {
      if (!coders[slot]) coders[slot].emplace(counted.schema, block.notation);
      counts[slot].Add(block.records ? *block.records : block.raw,
                       coders[slot]->CodesOf(block.kept, block.raw.rows()));
    }
    if (pass.keying.id)
      return RandomizeById(std::move(block.raw), pass.plan, *pass.keying.key, block.ids);
    return Randomize(std::move(block.raw), pass.plan, block.noise);
  };
  PassResult result = StoreAll(people, pass, protect, *sealed.reports);
  for (size_t slot = 1; slot < counts.size(); ++slot) counts[0] += counts[slot];
  if (whole != nullptr) {
    *whole += counts[0];
  } else {
    sealed.tables = AddNoise(std::move(counts[0]), counted, pass.keys.tables());
  }
  return result;
}

Key DigestOfReports(const ReportStore& store) {
  Hasher whole;
  Reports reports;
  for (size_t batch = 0; batch < store.batches(); ++batch) {
    store.ReadUncoded(batch, reports);
    Hasher part;
    for (const Answers& answers : reports.answers) part.Add(answers.codes);
    whole.Add(ToHex(part.Add(reports.folds).Finish().bytes()));
  }
  return whole.Finish();
}

}  // namespace

Sealed Protect(People& people, const std::shared_ptr<const Plan>& plan, const Keying& keying,
               size_t threads, Monitor& monitor, ExactCounts* whole) {
  if (keying.id && !keying.key) FailUsage("{} needs {}.", Option("id"), Option("key"));
  if (keying.id && plan->curated()) {
    FailUsage(
        "{} cannot go with a curator: the noise is on tables of everybody, so any wave that "
        "differs in one person spends ε again for all.\n{} alone repeats a whole run.",
        Option("id"), Option("key"));
  }
  WarnOfLargeStore(*plan, monitor);
  RunKeys keys;
  const Pass pass{*plan, keying, keys, threads, monitor};
  Sealed sealed(plan, std::min(BatchRows(*plan), people.most_in_batch()));

  // A first pass finds what the noise of a key follows from, and the kept cells, which are public.
  const bool repeats = keying.key && !keying.id;
  const bool derives = plan->curated() && whole == nullptr && LacksKeptDomains(*plan);
  std::optional<Key> digest;
  if (repeats || derives) {
    Pass first = pass;
    first.preliminary = true;
    first.kept_only = !repeats;
    ReportStore kept(plan, BatchRows(*plan));
    const auto keep = [&](size_t, const PeopleBlock& block) {
      return EmptyReports(*plan, block.raw.rows());
    };
    const PassResult seen = derives ? StoreAll(people, first, keep, kept) : people.Read(first);
    if (repeats) keys = RunKeys(*keying.key, people.kind(), plan->id, digest.emplace(seen.digest));
    if (derives) {
      const Notation& notation = seen.shapes[0].info.notation;
      const auto coded = WithKeptDomains(kept, notation, keys.kept_sample(), threads);
      sealed.reports->Recode(std::make_shared<const Plan>(MakePlan(coded->schema, plan->budget)),
                             notation);
    }
  }

  PassResult input = ProtectAll(people, pass, sealed, whole);
  if (digest && digest->bytes() != input.digest.bytes()) {
    FailInput(In(input.source), "{} table changed while it was read.",
              input.shapes.size() > 1 ? "a" : "the");
  }

  // By id, different values may give the same reports, and must then give the same release.
  if (keying.id)
    keys = RunKeys(*keying.key, people.kind(), plan->id, DigestOfReports(*sealed.reports));
  sealed.key = keys.after();
  sealed.randomness = keying.randomness();
  sealed.shuffled = people.kind() == InputKind::kLinkedTables;
  sealed.shapes = std::move(input.shapes);
  return sealed;
}

}  // namespace twofold

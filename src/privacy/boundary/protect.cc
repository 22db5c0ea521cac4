#include "privacy/boundary/protect.h"

#include <algorithm>

#include "base/fail.h"
#include "base/pipeline.h"
#include "privacy/boundary/randomize.h"

namespace twofold {
namespace {

/// Randomizes every person once. Only their reports and kept cells reach `store`.
PassResult RandomizeAll(People& people, Pass pass, ReportStore& store) {
  std::vector<Reports> slots(Pipeline::Slots(pass.threads));
  pass.work = [&](size_t slot, PeopleBlock block) {
    store.Flush();
    Reports reports =
        pass.keying.id ? RandomizeById(std::move(block.raw), pass.plan, *pass.keying.key, block.ids)
                       : Randomize(std::move(block.raw), pass.plan, block.noise);
    reports.kept = std::exchange(block.kept, std::move(slots[slot].kept));
    slots[slot] = std::move(reports);
  };
  pass.finish = [&](size_t slot) { store.Add(slots[slot]); };
  PassResult result = people.Read(pass);
  store.Finish();
  return result;
}

Key DigestOfReports(const ReportStore& store) {
  Hasher whole;
  Reports reports;
  for (size_t batch = 0; batch < store.batches(); ++batch) {
    store.Read(batch, reports);
    Hasher part;
    for (const Answers& answers : reports.answers) part.Add(answers.codes);
    whole.Add(ToHex(part.Add(reports.folds).Finish().bytes()));
  }
  return whole.Finish();
}

}  // namespace

Sealed Protect(People& people, const std::shared_ptr<const Plan>& plan, const Keying& keying,
               size_t threads, Monitor& monitor) {
  if (keying.id && !keying.key) FailUsage("{} needs {}.", Option("id"), Option("key"));
  RunKeys keys;
  std::optional<Key> digest;
  if (keying.key && !keying.id) {
    digest = people.Read({*plan, keying, keys, threads, monitor, /*preliminary=*/true}).digest;
    keys = RunKeys(*keying.key, people.kind(), plan->id, *digest);
  }

  Sealed sealed(plan, std::min(BatchRows(*plan), people.most_in_batch()));
  PassResult input = RandomizeAll(people, {*plan, keying, keys, threads, monitor}, *sealed.reports);
  if (digest && digest->bytes() != input.digest.bytes()) {
    FailInput("{}: {} table changed while it was read.", input.source,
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

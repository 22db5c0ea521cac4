#include "boundary/protect/linked_people.h"

#include <algorithm>
#include <numeric>

#include "base/progress_only.h"
#include "boundary/protect/read_units.h"
#include "privacy/mechanism/records.h"
#include "steps/reports/reports.h"

namespace twofold {
namespace {

// With a key, this decides which random bits meet which people: changing it changes the noise.
constexpr size_t kKeyedPeople = 4096;

}  // namespace

size_t LinkedPeople::most_in_batch() const {
  // All the rows of a batch's people are in memory while it is restored.
  constexpr size_t kRowsInBatch = size_t{1} << 18;
  std::vector<size_t> rows = {1};
  for (const PrivateTable& table : std::span(schema_.tables).subspan(1)) {
    rows.push_back(rows[table.parent()] * table.max_rows());
  }
  return std::clamp<size_t>(kRowsInBatch / std::ranges::max(rows), 1, kKeyedPeople);
}

PassResult LinkedPeople::Read(const Pass& pass) {
  ProgressOnly quiet(pass.monitor);
  RawUnits people = ReadUnits(schema_, record_, input_, pass.preliminary ? nullptr : &observer_,
                              pass.preliminary ? quiet : pass.monitor);
  for (size_t t = 0; t < people.mended.size(); ++t)
    pass.NoteMended(schema_.tables[t].schema, people.mended[t]);
  RandomStream picks(pass.keys.picks());
  RandomStream noise(pass.keys.reports());
  std::vector<uint32_t> order(people.rows[0].codes.rows);
  std::iota(order.begin(), order.end(), 0);
  if (!pass.preliminary) noise.Shuffle(std::span(order));

  const size_t step = std::min(BatchRows(pass.plan), kKeyedPeople);
  for (size_t first = 0; first < order.size(); first += step) {
    const auto part = std::span(order).subspan(first, std::min(step, order.size() - first));
    TextColumns kept(people.kept.size());
    for (size_t c = 0; c < kept.size(); ++c) {
      if (pass.plan.schema.columns[c].role != Role::kKeep) continue;
      for (const uint32_t person : part) kept[c].Add(people.kept[c][person]);
    }
    const auto records = [&](uint32_t copies) {
      return RawBatch(RecordsOf(schema_, record_, people.rows, part, copies, picks));
    };
    const TextColumn no_ids;
    PeopleBlock block{records(1), kept, no_ids, noise, people.shapes[0].info.notation};
    if (pass.plan.records > 1 && !pass.preliminary)
      block.records.emplace(records(*pass.plan.records));
    pass.work(0, std::move(block));
    pass.finish(0);
    pass.monitor.Progress(pass.preliminary ? "Reading" : "Randomizing", first, order.size());
  }
  return {input_.source, std::move(people.shapes),
          pass.keying.key ? people.Digest(*pass.keying.key) : Hasher().Finish()};
}

}  // namespace twofold

#include "privacy/boundary/linked_people.h"

#include <algorithm>
#include <numeric>

#include "base/progress_only.h"
#include "privacy/boundary/flatten.h"
#include "steps/reports/reports.h"

namespace twofold {
namespace {

// With a key, this decides which random bits meet which people: changing it changes the noise.
constexpr size_t kKeyedPeople = 4096;

}  // namespace

size_t LinkedPeople::most_in_batch() const {
  // All the rows of a batch's people are in memory while it is restored.
  constexpr size_t kRowsInBatch = size_t{1} << 22;
  std::vector<size_t> rows = {1};
  for (const PrivateTable& table : std::span(schema_.tables).subspan(1)) {
    rows.push_back(rows[table.parent()] * table.max_rows());
  }
  return std::clamp<size_t>(kRowsInBatch / std::ranges::max(rows), 1, kKeyedPeople);
}

PassResult LinkedPeople::Read(const Pass& pass) {
  ProgressOnly quiet(pass.monitor);
  RandomStream picks(pass.keys.picks());
  Flattened people =
      Flatten(schema_, record_, input_, pass.keying.key, picks,
              pass.preliminary ? nullptr : &observer_, pass.preliminary ? quiet : pass.monitor);
  for (size_t t = 0; t < schema_.tables.size(); ++t)
    pass.NoteMended(schema_.tables[t].schema, people.mended[t]);
  const CodeBatch& records = people.records.codes();
  RandomStream noise(pass.keys.reports());
  std::vector<uint32_t> order(records.rows);
  std::iota(order.begin(), order.end(), 0);
  if (!pass.preliminary) noise.Shuffle(std::span(order));

  const size_t step = std::min(BatchRows(pass.plan), kKeyedPeople);
  for (size_t first = 0; first < order.size(); first += step) {
    const auto part = std::span(order).subspan(first, std::min(step, order.size() - first));
    CodeBatch codes{part.size(), std::vector<std::vector<Code>>(records.columns.size())};
    TextColumns kept(records.columns.size());
    for (size_t c = 0; c < kept.size(); ++c) {
      const Role role = pass.plan.schema.columns[c].role;
      for (const uint32_t person : part) {
        if (role == Role::kProtect) codes.columns[c].push_back(records.columns[c][person]);
        if (role == Role::kKeep) kept[c].Add(people.kept[c][person]);
      }
    }
    pass.work(
        0, {RawBatch(std::move(codes)), kept, TextColumn(), noise, people.shapes[0].info.notation});
    pass.finish(0);
    pass.monitor.Progress(pass.preliminary ? "Reading" : "Randomizing", first, order.size());
  }
  return {input_.source, std::move(people.shapes), people.digest};
}

}  // namespace twofold

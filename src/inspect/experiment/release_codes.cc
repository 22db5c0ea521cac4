#include "inspect/experiment/release_codes.h"

#include <algorithm>

#include "privacy/boundary/randomize.h"
#include "steps/restore/calibrate.h"
#include "steps/restore/restorer.h"
#include "steps/tally/counter.h"

namespace twofold {
namespace {

/// Some rows of the columns that have `role`.
CodeBatch PartOf(const CodeBatch& table, const Schema& schema, Role role, size_t first,
                 size_t count) {
  CodeBatch part{count, std::vector<std::vector<Code>>(schema.columns.size())};
  for (size_t c = 0; c < part.columns.size(); ++c) {
    if (schema.columns[c].role != role || !schema.columns[c].coded()) continue;
    part.columns[c].assign(&table.columns[c][first], table.columns[c].data() + first + count);
  }
  return part;
}

}  // namespace

CodeBatch ReleaseCodes(const CodeBatch& table, const std::shared_ptr<const Plan>& plan,
                       const Key& key) {
  const Schema& schema = plan->schema;
  const size_t step = BatchRows(*plan) / 4;
  RandomStream noise(key.Derive("randomize"));
  Counter counter(plan->budget.method == Method::kJoint ? EmptyTally(plan) : EmptyTally(plan, {}));
  std::vector<Reports> batches;
  for (size_t first = 0; first < table.rows; first += step) {
    const size_t count = std::min(step, table.rows - first);
    RawBatch raw(PartOf(table, schema, Role::kProtect, first, count));
    Reports& reports = batches.emplace_back(Randomize(std::move(raw), *plan, noise));
    reports.kept_codes = PartOf(table, schema, Role::kKeep, first, count);
    counter.Add(reports);
  }

  Model model = Fit(counter.tally());
  Calibrate(counter.tally(), batches, {}, model);

  const Restorer restorer(model);
  RandomStream draws(key.Derive("restore"));
  CodeBatch released = PartOf(table, schema, Role::kKeep, 0, table.rows);
  for (const Reports& reports : batches) {
    const CodeBatch restored = restorer.Restore(reports, draws);
    for (size_t c = 0; c < restored.columns.size(); ++c) {
      std::ranges::copy(restored.columns[c], std::back_inserter(released.columns[c]));
    }
  }
  return released;
}

}  // namespace twofold

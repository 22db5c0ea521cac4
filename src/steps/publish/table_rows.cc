#include "steps/publish/table_rows.h"

#include <algorithm>
#include <atomic>

#include "base/pipeline.h"
#include "output/tables/shuffle.h"
#include "schema/scalar.h"
#include "steps/restore/restorer.h"

namespace twofold {

OutputLayout LayoutOf(const Schema& schema) {
  OutputLayout layout{.missing = schema.missing_spelling()};
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.role != Role::kDrop) layout.columns.push_back({column, c, {.name = column.name}});
  }
  return layout;
}

void DrawInBins(const Column& column, std::span<const Code> bins, std::string_view missing,
                RandomStream& random, TextColumn& cells) {
  cells.bytes().Resize(bins.size() * std::max(kMaxUnitsLength, missing.size()));
  cells.ends().resize(1);
  char* const start = cells.bytes().data();
  char* out = start;
  for (const Code bin : bins) {
    if (bin == column.present()) {
      out = std::ranges::copy(missing, out).out;
    } else {
      const int64_t low = column.bins[bin];
      const auto offset = static_cast<int64_t>(random.Below(column.bins[bin + 1] - low));
      out = WriteUnits(low + offset, column, out);
    }
    cells.ends().push_back(static_cast<uint32_t>(out - start));
  }
  cells.bytes().Resize(out - start);
}

Coverage RestoreTable(const ReportStore& store, const Model& model, const Key& key,
                      const OutputLayout& layout, const TableSink& sink, bool shuffle,
                      size_t threads, Monitor& monitor) {
  const Schema& schema = model.plan->schema;
  const auto writer = (shuffle ? Shuffled(sink, key.Derive("shuffle")) : sink)(layout);
  const Restorer restorer(model, shuffle ? Order::kSecret : Order::kPublic);
  const Key draws = key.Derive("draws");
  const std::string missing = schema.missing_spelling();
  struct Worker {
    Reports reports;
    Coverage coverage;
  };
  std::vector<Worker> workers(threads);
  // Starting the output's way to the disk takes as long as restoring a few blocks.
  std::vector<OutputBlock> blocks(threads == 1 ? 1 : Pipeline::Slots(threads) + 6);
  const auto restore = [&](size_t slot, size_t batch, size_t thread) {
    Reports& reports = workers[thread].reports;
    OutputBlock& block = blocks[slot];
    store.Read(batch, reports);
    workers[thread].coverage.Add(*model.plan, reports);
    RandomStream random(draws, batch);
    block.codes = restorer.Restore(reports, random);
    block.text.swap(reports.kept);
    for (size_t c = 0; c < schema.columns.size(); ++c) {
      const Column& column = schema.columns[c];
      if (!column.is_protected() || !column.binned()) continue;
      DrawInBins(column, block.codes.columns[c], missing, random, block.text[c]);
      block.codes.columns[c].clear();
    }
    writer->Render(block);
  };
  const auto append = [&](size_t slot) { writer->Append(blocks[slot]); };
  std::atomic<size_t> fetched = 0;
  Pipeline{[&](size_t) { return fetched++ < store.batches(); }, restore, append,
           [&] {
             monitor.Progress("Restoring", std::min<size_t>(fetched, store.batches()),
                              store.batches());
           }}
      .Run(threads, blocks.size());
  writer->Finish();
  Coverage coverage;
  for (const Worker& worker : workers) {
    coverage.rows += worker.coverage.rows;
    coverage.asked_cells += worker.coverage.asked_cells;
  }
  return coverage;
}

}  // namespace twofold

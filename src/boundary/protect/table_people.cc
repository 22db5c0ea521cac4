#include "boundary/protect/table_people.h"

#include <algorithm>

#include "base/fail.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "boundary/protect/id_check.h"
#include "input/reblock.h"
#include "steps/reports/reports.h"

namespace twofold {
namespace {

// With a key, this decides which random bits meet which rows: changing it changes the noise.
constexpr size_t kKeyedRows = 4096;
constexpr uint64_t kProgressSteps = 1000;

std::unique_ptr<TableReader> OpenInBlocks(const TableSource& source, const Pass& pass) {
  std::unique_ptr<TableReader> reader = source.open(&pass.plan.schema);
  // Where a short cell becomes a long report, a whole block's reports would not fit in memory.
  const size_t rows = BatchRows(pass.plan);
  const bool long_reports =
      rows < kKeyedRows && rows * pass.plan.schema.columns.size() < 16 * kKeyedRows;
  if (!pass.keying.key && !long_reports) return reader;
  return Reblocked(std::move(reader), std::min(rows, kKeyedRows));
}

/// Covers all that a block passes on: its protected codes and its kept cells.
std::string DigestOf(const Key& key, const RawBatch& raw, const TextColumns& kept) {
  Hasher hasher(key);
  hasher.Add("block").Add(raw.rows());
  for (const std::vector<Code>& codes : raw.codes().columns) hasher.Add(codes);
  for (const TextColumn& cells : kept) hasher.Add(cells.ends()).Add(cells.bytes().view());
  return ToHex(hasher.Finish().bytes());
}

TableShape ShapeOf(const TableReader& reader, const RawEncoder& encoder, const Schema& schema) {
  TableShape shape{reader.info()};
  for (size_t c = 0; c < schema.columns.size(); ++c) shape.positions.push_back(encoder.position(c));
  return shape;
}

}  // namespace

PassResult TablePeople::Read(const Pass& pass) {
  const Schema& schema = pass.plan.schema;
  const std::optional<std::string>& id = pass.keying.id;
  const size_t id_column = id ? IdColumn(schema, *id) : 0;
  if (pass.preliminary && !source_.repeatable) source_ = HeldInMemory(*source_.open(&schema));
  const std::unique_ptr<TableReader> reader = OpenInBlocks(source_, pass);
  const TableInfo& info = reader->info();
  const RawEncoder encoder(schema, info);
  if (info.secret_order && !shuffled_) {
    FailInput(In(info.source),
              "the order of its rows may follow a protected column, and no kept columns tell the "
              "rows apart.\nLeave {} out.",
              Option("no-shuffle"));
  }
  if (!pass.preliminary) observer_.Start(schema, info, encoder);
  std::optional<IdCheck> ids;
  if (id) {
    const std::optional<size_t> position = encoder.position(id_column);
    if (!position)
      FailInput(In(info.source), "there is no column {} for {}.", Named(*id), Option("id"));
    ids.emplace(schema, info, *position);
  }

  struct Item {
    CellBlock cells;
    TextColumns kept;
    TextColumn ids;
    std::string digest;
  };
  std::vector<Item> items(Pipeline::Slots(pass.threads));
  const Key noise_key = pass.keys.reports();
  Hasher digest;
  const auto work = [&](size_t slot, size_t index, size_t) {
    Item& item = items[slot];
    reader->Split(item.cells);
    RawBatch raw = pass.kept_only ? RawBatch({item.cells.rows}) : encoder.Encode(item.cells);
    encoder.Keep(item.cells, item.kept);
    if (pass.keying.key) item.digest = DigestOf(*pass.keying.key, raw, item.kept);
    if (raw.rows() == 0) return;
    if (!pass.preliminary) observer_.Observe(index, item.cells, raw);
    if (ids) ids->Read(item.cells, item.ids);
    RandomStream noise(noise_key, index);
    pass.work(slot, {std::move(raw), item.kept, item.ids, noise, info.notation});
  };
  const auto finish = [&](size_t slot) {
    digest.Add(items[slot].digest);
    if (items[slot].cells.rows > 0) pass.finish(slot);
  };
  const auto poll = [&] {
    const auto done = static_cast<uint64_t>(reader->progress() * kProgressSteps);
    pass.monitor.Progress(pass.preliminary ? "Reading" : "Randomizing", done,
                          done > 0 ? kProgressSteps : 0);
  };
  Pipeline{[&](size_t slot) { return reader->Fetch(items[slot].cells); }, work, finish, poll}.Run(
      pass.threads);
  if (ids) ids->Finish();
  pass.NoteMended(schema, encoder.mended());
  return {info.source, {ShapeOf(*reader, encoder, schema)}, digest.Finish()};
}

}  // namespace twofold

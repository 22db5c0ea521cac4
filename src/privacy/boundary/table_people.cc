#include "privacy/boundary/table_people.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "input/raw_encoder.h"
#include "input/reblock.h"
#include "inspect/traps/trap_watch.h"
#include "privacy/boundary/id_check.h"
#include "privacy/boundary/randomize.h"
#include "steps/reports/batch_cutter.h"

namespace twofold {
namespace {

// With a key, this decides which random bits meet which rows: changing it changes the output.
constexpr size_t kKeyedRows = 4096;

constexpr uint64_t kProgressSteps = 1000;

template <typename Item>
std::string_view BytesOf(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

/// Covers all that a block passes on: its protected codes and its kept cells.
Key DigestOf(const Key& key, const RawBatch& raw, const TextColumns& kept) {
  Hasher hasher(key);
  hasher.Add("block").Add(raw.rows());
  for (const std::vector<Code>& codes : raw.codes().columns) hasher.Add(BytesOf(codes));
  for (const TextColumn& cells : kept) hasher.Add(BytesOf(cells.ends())).Add(cells.bytes().view());
  return hasher.Finish();
}

Key DigestOf(const Reports& reports) {
  Hasher hasher;
  for (const Answers& answers : reports.answers) hasher.Add(BytesOf(answers.codes));
  return hasher.Add(BytesOf(reports.folds)).Finish();
}

void RunSteps(std::vector<std::function<void()>>& steps) {
  for (const auto& step : steps) {
    if (step) step();
  }
  steps.clear();
}

/// One pass over a table, as protected codes and kept cells.
class RawPass {
 public:
  struct Item {
    CellBlock block;
    TextColumns kept;
    /// Complete batches of earlier blocks' reports.
    std::vector<Reports> batches;
    std::vector<std::function<void()>> in_order;
  };
  using Work = std::function<void(size_t index, RawBatch raw, Item& item)>;

  RawPass(const TableSource& source, const Plan& plan, std::optional<Key> key)
      : reader_(source.open(&plan.schema)),
        encoder_(plan.schema, reader_->info()),
        key_(std::move(key)) {
    // Where a short cell becomes a long report, a whole block's reports would not fit in memory.
    const size_t rows = BatchRows(plan);
    if (key_ || (rows < kKeyedRows && rows * plan.schema.columns.size() < 16 * kKeyedRows)) {
      reader_ = Reblocked(std::move(reader_), std::min(rows, kKeyedRows));
    }
  }

  [[nodiscard]] const TableInfo& info() const { return reader_->info(); }
  [[nodiscard]] const RawEncoder& encoder() const { return encoder_; }

  /// With a key, returns a keyed digest of the whole table.
  Key Run(const Work& work, BatchCutter& cutter, std::string_view stage, size_t threads,
          Monitor& monitor) {
    std::vector<Item> items(Pipeline::Slots(threads));
    Hasher whole;
    const auto work_on = [&](size_t slot, size_t index, size_t) {
      Item& item = items[slot];
      reader_->Split(item.block);
      RawBatch raw = encoder_.Encode(item.block);
      encoder_.Keep(item.block, item.kept);
      if (key_) {
        item.in_order.emplace_back([&whole, digest = DigestOf(*key_, raw, item.kept)] {
          whole.Add(ToHex(digest.bytes()));
        });
      }
      work(index, std::move(raw), item);
    };
    const auto finish = [&](size_t slot) { RunSteps(items[slot].in_order); };
    const auto poll = [&] {
      const auto done = static_cast<uint64_t>(reader_->progress() * kProgressSteps);
      monitor.Progress(stage, done, done > 0 ? kProgressSteps : 0);
    };
    const auto fetch = [&](size_t slot) {
      if (!reader_->Fetch(items[slot].block)) return false;
      items[slot].batches = cutter.Take();
      return true;
    };
    Pipeline{fetch, work_on, finish, poll}.Run(threads);
    return whole.Finish();
  }

 private:
  std::unique_ptr<TableReader> reader_;
  RawEncoder encoder_;
  std::optional<Key> key_;
};

Key RunKey(const Key& key, const Plan& plan, const Key& digest) {
  return Hasher(key).Add("run").Add(plan.id).Add(ToHex(digest.bytes())).Finish();
}

}  // namespace

Randomized RandomizeTable(const TableSource& source, const Plan& plan,
                          const RandomizeSettings& settings, const ReportSink& sink,
                          Monitor& monitor) {
  const auto& [key, id] = settings.keying;
  if (id && !key) FailUsage("--id needs --key.");
  const size_t id_column = id ? IdColumn(plan.schema, *id) : 0;

  BatchCutter cutter(BatchRows(plan));

  // The same random bits on changed data would reveal both, so a key's bits follow from the data.
  std::optional<Key> digest;
  if (key && !id) {
    if (!source.repeatable) {
      return RandomizeTable(HeldInMemory(*source.open(&plan.schema)), plan, settings, sink,
                            monitor);
    }
    digest = RawPass(source, plan, key)
                 .Run([](size_t, RawBatch, RawPass::Item&) {}, cutter, "Reading", settings.threads,
                      monitor);
  }
  const Key noise = digest ? RunKey(*key, plan, *digest).Derive("randomize") : Key::Fresh();

  RawPass pass(source, plan, key);
  if (pass.info().secret_order && !settings.shuffled) {
    FailInput(
        "{}: the order of its rows may follow a protected column, and no kept columns tell the "
        "rows apart.\nPass --shuffle.",
        pass.info().source);
  }
  TrapWatch traps(plan.schema, pass.info(), pass.encoder());
  std::optional<IdCheck> ids;
  if (id) {
    const std::optional<size_t> position = pass.encoder().position(id_column);
    if (!position)
      FailInput("{}: there is no column {} for --id.", pass.info().source, Quoted(*id));
    ids.emplace(plan.schema, pass.info(), *position);
  }
  Hasher reported;
  const auto pass_on = [&](const Reports& batch, std::vector<std::function<void()>>& in_order) {
    if (ids) {
      in_order.emplace_back(
          [&reported, part = DigestOf(batch)] { reported.Add(ToHex(part.bytes())); });
    }
    in_order.push_back(sink(batch));
  };
  const auto randomize = [&](size_t index, RawBatch raw, RawPass::Item& item) {
    for (const Reports& batch : std::exchange(item.batches, {})) pass_on(batch, item.in_order);
    if (raw.rows() == 0) return;
    traps.Observe(index, item.block, raw);
    Reports reports;
    if (ids) {
      TextColumn people;
      ids->Read(item.block, people);
      reports = RandomizeById(std::move(raw), plan, *key, people);
    } else {
      RandomStream random(noise, index);
      reports = Randomize(std::move(raw), plan, random);
    }
    item.in_order.emplace_back([&cutter, &item, reports = std::move(reports)]() mutable {
      reports.kept.swap(item.kept);
      cutter.Add(reports);
      reports.kept.swap(item.kept);
    });
  };
  const Key seen = pass.Run(randomize, cutter, "Randomizing", settings.threads, monitor);
  if (digest && digest->bytes() != seen.bytes()) {
    FailInput("{}: the table changed while it was read.", pass.info().source);
  }
  if (ids) ids->Finish();
  cutter.Finish();
  for (const Reports& batch : cutter.Take()) {
    std::vector<std::function<void()>> steps;
    pass_on(batch, steps);
    RunSteps(steps);
  }
  traps.Report(settings.shuffled, monitor);

  // By id, people whose values differ may give the same reports, and then the same release.
  const Key run = ids ? reported.Finish() : seen;
  Randomized result{.table = pass.info(),
                    .after = key ? RunKey(*key, plan, run).Derive("restore") : Key::Fresh()};
  for (size_t c = 0; c < plan.schema.columns.size(); ++c) {
    result.positions.push_back(pass.encoder().position(c));
  }
  return result;
}

}  // namespace twofold

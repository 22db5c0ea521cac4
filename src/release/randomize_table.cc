#include "release/randomize_table.h"

#include <algorithm>

#include "core/fail.h"
#include "core/pipeline.h"
#include "core/text.h"
#include "inspect/trap_watch.h"
#include "randomize/randomize.h"
#include "raw/raw_encoder.h"
#include "release/id_check.h"
#include "table/reblock.h"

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

RawBatch RowsOf(const RawBatch& raw, size_t first, size_t count) {
  CodeBatch part{.rows = count};
  for (const std::vector<Code>& codes : raw.codes().columns) {
    std::vector<Code>& taken = part.columns.emplace_back();
    if (!codes.empty()) taken.assign(&codes[first], codes.data() + first + count);
  }
  return RawBatch(std::move(part));
}

TextColumns RowsOf(const TextColumns& text, size_t first, size_t count) {
  TextColumns part(text.size());
  for (size_t c = 0; c < text.size(); ++c) {
    for (size_t i = 0; i < count && text[c].size() > 0; ++i) part[c].Add(text[c][first + i]);
  }
  return part;
}

/// One pass over a table, as protected codes and kept cells.
class RawPass {
 public:
  struct Item {
    CellBlock block;
    TextColumns kept;
    std::vector<std::function<void()>> in_order;
  };
  using Work = std::function<void(size_t index, RawBatch raw, Item& item)>;

  RawPass(const TableSource& source, const Plan& plan, std::optional<Key> key)
      : reader_(source.open(&plan.schema)),
        encoder_(plan.schema, reader_->info()),
        key_(std::move(key)) {
    // Where a short cell becomes a long report, a whole block's reports would not fit in memory.
    const size_t rows = BatchRows(plan);
    if (key_ || rows * plan.schema.columns.size() < 4 * kKeyedRows) {
      reader_ = Reblocked(std::move(reader_), std::min(rows, kKeyedRows));
    }
  }

  [[nodiscard]] const TableInfo& info() const { return reader_->info(); }
  [[nodiscard]] const RawEncoder& encoder() const { return encoder_; }

  /// With a key, returns a keyed digest of the whole table.
  Key Run(const Work& work, std::string_view stage, size_t threads, Monitor& monitor) {
    std::vector<Item> items(Pipeline::Slots(threads));
    Hasher whole;
    const auto work_on = [&](size_t slot, size_t index, size_t) {
      Item& item = items[slot];
      item.in_order.clear();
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
    const auto finish = [&](size_t slot) {
      for (const auto& step : items[slot].in_order) {
        if (step) step();
      }
    };
    const auto poll = [&] {
      const auto done = static_cast<uint64_t>(reader_->progress() * kProgressSteps);
      monitor.Progress(stage, done, done > 0 ? kProgressSteps : 0);
    };
    Pipeline{[&](size_t slot) { return reader_->Fetch(items[slot].block); }, work_on, finish, poll}
        .Run(threads);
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

void RandomizeBlock(const Plan& plan, const Key& noise, size_t index, RawBatch raw,
                    const ReportSink& sink, RawPass::Item& item) {
  const size_t rows = raw.rows();
  const size_t most = BatchRows(plan);
  RandomStream random(noise, index);
  if (rows <= most) {
    Reports reports = Randomize(std::move(raw), plan, random);
    reports.kept.swap(item.kept);
    item.in_order.push_back(sink(reports));
    reports.kept.swap(item.kept);
    return;
  }
  for (size_t first = 0; first < rows; first += most) {
    const size_t count = std::min(most, rows - first);
    Reports reports = Randomize(RowsOf(raw, first, count), plan, random);
    reports.kept = RowsOf(item.kept, first, count);
    item.in_order.push_back(sink(reports));
  }
}

}  // namespace

Randomized RandomizeTable(const TableSource& source, const Plan& plan,
                          const RandomizeSettings& settings, const ReportSink& sink,
                          Monitor& monitor) {
  const auto& [key, id] = settings.keying;
  if (id && !key) FailUsage("--id needs --key.");
  const size_t id_column = id ? IdColumn(plan.schema, *id) : 0;

  // The same random bits on changed data would reveal both, so a key's bits follow from the data.
  std::optional<Key> digest;
  if (key && !id) {
    if (!source.repeatable) {
      return RandomizeTable(HeldInMemory(*source.open(&plan.schema)), plan, settings, sink,
                            monitor);
    }
    digest =
        RawPass(source, plan, key)
            .Run([](size_t, RawBatch, RawPass::Item&) {}, "Reading", settings.threads, monitor);
  }
  const Key noise = digest ? RunKey(*key, plan, *digest).Derive("randomize") : Key::Fresh();

  RawPass pass(source, plan, key);
  TrapWatch traps(plan.schema, pass.info(), pass.encoder());
  std::optional<IdCheck> ids;
  if (id) {
    const std::optional<size_t> position = pass.encoder().position(id_column);
    if (!position)
      FailInput("{}: there is no column {} for --id.", pass.info().source, Quoted(*id));
    ids.emplace(plan.schema, pass.info(), *position);
  }
  Hasher reported;
  const auto randomize = [&](size_t index, RawBatch raw, RawPass::Item& item) {
    if (raw.rows() == 0) return;
    traps.Observe(index, item.block, raw);
    if (!ids) return RandomizeBlock(plan, noise, index, std::move(raw), sink, item);
    TextColumn people;
    ids->Read(item.block, people);
    Reports reports = RandomizeById(std::move(raw), plan, *key, people);
    reports.kept = item.kept;
    item.in_order.emplace_back(
        [&reported, part = DigestOf(reports)] { reported.Add(ToHex(part.bytes())); });
    item.in_order.push_back(sink(reports));
  };
  const Key seen = pass.Run(randomize, "Randomizing", settings.threads, monitor);
  if (digest && digest->bytes() != seen.bytes()) {
    FailInput("{}: the table changed while it was read.", pass.info().source);
  }
  if (ids) ids->Finish();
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

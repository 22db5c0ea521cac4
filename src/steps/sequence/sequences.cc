#include "steps/sequence/sequences.h"

#include <algorithm>
#include <numeric>

namespace twofold {
namespace {

/// A table is fitted on about so many rows. Fewer if its chains are wide, which bounds the time.
constexpr size_t kLeastFitRows = 12'000;
constexpr size_t kMostFitRows = 65'536;
constexpr size_t kMostChainWork = 20'000'000;
/// Bounds the memory.
constexpr size_t kMostHeldChances = 2'000'000;

size_t MostFitRows(const TableLayout& layout) {
  size_t work = 1;
  for (const Record::Field& field : layout.part.fields)
    work += field.size * (!field.steps.empty() && field.steps.back().dense ? field.size + 16 : 16);
  return std::min(std::clamp<size_t>(kMostChainWork / work, 2048, kMostFitRows),
                  kMostHeldChances / std::max<size_t>(layout.widest, 1));
}

}  // namespace

CodeBatch Gathered(const CodeBatch& codes, std::span<const uint32_t> rows) {
  CodeBatch some{rows.size()};
  for (const std::vector<Code>& all : codes.columns) {
    std::vector<Code>& own = some.columns.emplace_back(all.empty() ? 0 : rows.size());
    for (size_t i = 0; i < own.size(); ++i) own[i] = all[rows[i]];
  }
  return some;
}

Sequences::Sequences(const LinkedSchema& schema, const Record& record, const FittedModel& model,
                     CodeBatch sample, const Executor& executor)
    : schema_(schema),
      record_(record),
      model_(model),
      mixture_(model),
      draws_(schema.tables.size()) {
  const size_t units = sample.rows;
  std::vector<Sample> samples;
  samples.reserve(schema.tables.size());
  samples.push_back({std::move(sample), std::vector<float>(units, 1), static_cast<double>(units)});
  for (size_t t = 1; t < schema.tables.size(); ++t) {
    layouts_.emplace_back(schema, record, model.plan->schema, t);
    samples.push_back(Fit(t, samples[schema.tables[t].parent()], executor));
  }
}

Sequences::Sample Sequences::Fit(size_t t, Sample& parents, const Executor& executor) {
  // These rows are thrown away, so their seed is public.
  RandomStream random(Key(Key::Bytes{}), t);
  const TableLayout& table = layout(t);
  std::vector<uint32_t> counts = DrawCounts(t, parents.codes, random);
  // A parent that the sample happens to lack must find a fitted table too.
  if (std::ranges::max(counts) == 0) counts[0] = 1;
  const size_t all = std::accumulate(counts.begin(), counts.end(), size_t{0});
  const size_t most = MostFitRows(table);
  const size_t repeats =
      std::min((kLeastFitRows + all - 1) / all, std::max<size_t>(kMostFitRows / counts.size(), 1));
  const size_t wanted = std::min(most, all * repeats);

  std::vector<uint32_t> order(counts.size());
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(std::span(order));
  std::vector<uint32_t> taken;
  std::vector<uint32_t> taken_counts;
  std::vector<float> weights;
  for (size_t rows = 0; rows < wanted;) {
    const uint32_t p = taken.emplace_back(order[taken.size() % order.size()]);
    rows += taken_counts.emplace_back(counts[p]);
    weights.push_back(parents.weights[p]);
  }
  const double units = parents.units * std::accumulate(weights.begin(), weights.end(), 0.0) /
                       std::accumulate(parents.weights.begin(), parents.weights.end(), 0.0);
  RowDraw rows(table, mixture_, Gathered(parents.codes, taken), taken_counts, weights);
  for (size_t field = 0; field < table.part.fields.size(); ++field)
    draws_[t].push_back(FitField(table, field, model_, units, rows, random, executor));

  const auto is_later_sibling = [&](const PrivateTable& other) {
    return other.parent() == table.table.parent();
  };
  if (std::ranges::any_of(std::span(schema_.tables).subspan(t + 1), is_later_sibling)) {
    std::vector<bool> stuck;
    ShowToParents(t, Draw(t, parents.codes, counts, random, stuck), parents.codes);
  }
  return {rows.TakeRows().codes, rows.weights(), units};
}

std::vector<uint32_t> Sequences::DrawCounts(size_t t, const CodeBatch& parents,
                                            RandomStream& random) const {
  const PrivateTable& table = schema_.tables[t];
  const std::vector<int64_t>& edges = table.count.bins;
  const size_t most =
      table.order_by ? OrderedValues(table.schema.columns[*table.order_by]) : SIZE_MAX;
  std::vector<uint32_t> counts;
  counts.reserve(parents.rows);
  for (const Code bin : parents.columns[*record_.parts[t].count])
    counts.push_back(static_cast<uint32_t>(
        std::min<size_t>(edges[bin] + random.Below(edges[bin + 1] - edges[bin]), most)));
  return counts;
}

TableOfRows Sequences::Draw(size_t t, const CodeBatch& parents, std::span<const uint32_t> counts,
                            RandomStream& random, std::vector<bool>& stuck) const {
  const TableLayout& table = layout(t);
  TableOfRows all{{0, std::vector<std::vector<Code>>(parents.columns.size())}, {0}};
  stuck.clear();
  for (std::vector<uint32_t> some; stuck.size() < counts.size(); some.clear()) {
    for (size_t rows = 0;
         rows * table.widest < kMostHeldChances && stuck.size() + some.size() < counts.size();)
      rows += counts[some.emplace_back(stuck.size() + some.size())];
    RowDraw draw(table, mixture_, Gathered(parents, some), counts.subspan(some[0], some.size()));
    for (size_t field = 0; field < draws_[t].size() && !draw.weights().empty(); ++field) {
      const auto& [first, rest] = draws_[t][field];
      draw.Hold(field);
      if (first) draw.DrawFirst(draw.MakeChains(1), *first, random);
      draw.Draw(draw.MakeChains(1), rest, random);
    }
    stuck.insert(stuck.end(), draw.stuck().begin(), draw.stuck().end());
    const TableOfRows rows = draw.TakeRows();
    for (size_t c = 0; c < rows.codes.columns.size(); ++c)
      std::ranges::copy(rows.codes.columns[c], std::back_inserter(all.codes.columns[c]));
    for (const uint32_t start : std::span(rows.starts).subspan(1))
      all.starts.push_back(static_cast<uint32_t>(all.codes.rows) + start);
    all.codes.rows += rows.codes.rows;
  }
  return all;
}

void Sequences::ShowToParents(size_t t, const TableOfRows& rows, CodeBatch& parents) const {
  const Record::Part& part = record_.parts[t];
  for (const Record::Field& field : part.fields) parents.columns[field.place].resize(parents.rows);
  for (size_t p = 0; p < parents.rows; ++p) {
    const size_t count = rows.starts[p + 1] - rows.starts[p];
    parents.columns[*part.count][p] = CountCode(schema_.tables[t], count);
    for (const Record::Field& field : part.fields)
      parents.columns[field.place][p] = count > 0 ? rows.codes.columns[field.place][rows.starts[p]]
                                                  : static_cast<Code>(field.size);
  }
}

}  // namespace twofold

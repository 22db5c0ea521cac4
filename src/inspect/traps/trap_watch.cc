#include "inspect/traps/trap_watch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/fail.h"
#include "base/text.h"
#include "base/text_index.h"
#include "inspect/traps/id_watch.h"
#include "inspect/traps/strays.h"
#include "inspect/traps/trap_signs.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

/// Neighbours are compared throughout the first blocks, and at the start of each later one.
constexpr size_t kWholeBlocks = 16;
constexpr size_t kWindowRows = 128;
constexpr size_t kMaxWatchedRows = 8192;
constexpr size_t kMaxSampleCells = 1'000'000;

struct SampledRow {
  /// The sample is the rows of least priority, whatever order the blocks come in.
  uint64_t priority = 0;
  std::vector<Code> codes;
  std::vector<CellSign> cells;
};

void KeepFirst(size_t count, std::vector<SampledRow>& rows) {
  std::ranges::sort(rows, {}, &SampledRow::priority);
  if (rows.size() > count) rows.resize(count);
}

std::string ListNames(std::vector<std::string> names) {
  constexpr size_t kShown = 6;
  const size_t more = names.size() - std::min(names.size(), kShown);
  names.resize(names.size() - more);
  for (std::string& name : names) name = Quoted(name);
  return fmt::format("{}{}", fmt::join(names, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace

struct TrapWatch::State {
  struct Protected {
    std::string name;
    size_t column = 0;
    Neighbours neighbours;
  };
  /// A kept column.
  struct Watched {
    std::string name;
    size_t position = 0;
  };

  std::string source;
  Notation notation;
  std::vector<std::string> missing;
  std::vector<Protected> protecteds;
  std::vector<Watched> watched;
  size_t sample_rows = 0;
  std::optional<IdWatch> ids;

  std::mutex mutex;
  Strays strays;
  std::vector<SampledRow> sample;
  /// No row above this priority can be in the sample.
  std::atomic<uint64_t> cutoff = UINT64_MAX;

  [[nodiscard]] bool IsMissing(std::string_view cell) const {
    return IsBlank(cell) || std::ranges::find(missing, cell) != missing.end();
  }

  [[nodiscard]] SampledRow Sample(const CellBlock& block, const RawBatch& raw, size_t row) const {
    SampledRow sampled;
    sampled.codes.reserve(protecteds.size());
    for (const Protected& p : protecteds)
      sampled.codes.push_back(raw.codes().columns[p.column][row]);
    sampled.cells.reserve(watched.size());
    for (const Watched& w : watched) {
      const std::string_view cell = Trim(block.at(row, w.position));
      sampled.cells.push_back(IsMissing(cell) ? CellSign() : SignOf(cell, notation));
    }
    return sampled;
  }

  [[nodiscard]] std::vector<CellSign> SampledCells(size_t w) const {
    std::vector<CellSign> cells(sample.size());
    for (size_t row = 0; row < cells.size(); ++row) cells[row] = sample[row].cells[w];
    return cells;
  }

  void ReportTwins(const Watched& kept, const std::vector<CellSign>& cells,
                   Monitor& monitor) const {
    const std::vector<std::pair<uint32_t, uint32_t>> pairs = AlikePairs(cells);
    const std::vector<std::vector<uint32_t>> groups = CommonCells(cells);
    std::vector<std::string> twins;
    std::vector<std::string> told;
    std::vector<Code> codes(sample.size());
    for (size_t p = 0; p < protecteds.size(); ++p) {
      for (size_t row = 0; row < sample.size(); ++row) codes[row] = sample[row].codes[p];
      if (Determines(pairs, codes)) {
        twins.push_back(protecteds[p].name);
      } else if (SomeGroupTells(groups, codes)) {
        told.push_back(protecteds[p].name);
      }
    }
    if (!told.empty()) {
      Warn(monitor,
           "a value of the kept column {0} all but determines the protected {1} for the people who "
           "have it, and so gives them away.\nDrop or protect {0}.",
           Named(kept.name), ListNames(told));
    }
    if (twins.empty()) return;
    Warn(monitor,
         "the kept column {0} all but determines the protected {1}, and so gives it away.\n"
         "Drop or protect {0}.",
         Named(kept.name), ListNames(twins));
  }
};

void TrapWatch::Start(const Schema& schema, const TableInfo& table, const RawEncoder& encoder) {
  state_ = std::make_shared<State>();
  State& state = *state_;
  state.source = table.source;
  state.notation = table.notation;
  state.missing = schema.missing;
  if (refuse_ids_ && !schema.rows_are_people) state.ids.emplace(schema, table);
  state.strays = Strays(schema, table, encoder);
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.is_protected())
      state.protecteds.push_back({column.name, c, Neighbours(column.size())});
    if (encoder.position(c) && column.role == Role::kKeep)
      state.watched.push_back({column.name, *encoder.position(c)});
  }
  const size_t width = state.protecteds.size() + state.watched.size();
  state.sample_rows =
      state.watched.empty() ? 0 : std::min(kMaxWatchedRows, kMaxSampleCells / width);
}

void TrapWatch::Observe(size_t index, const CellBlock& block, const RawBatch& raw) {
  if (block.rows == 0) return;
  State& state = *state_;
  if (state.ids) state.ids->Observe(index, block);
  std::vector<SampledRow> sampled;
  const uint64_t cutoff = state.cutoff.load(std::memory_order_relaxed);
  for (size_t row = 0; state.sample_rows > 0 && row < block.rows; ++row) {
    const uint64_t priority = Scatter((uint64_t{index} << 32) + row);
    if (priority > cutoff) continue;
    sampled.emplace_back(state.Sample(block, raw, row)).priority = priority;
  }

  const size_t window = index < kWholeBlocks ? block.rows : std::min(block.rows, kWindowRows);
  const std::lock_guard lock(state.mutex);
  state.strays.Add(block, raw);
  for (State::Protected& p : state.protecteds) {
    p.neighbours.Add({raw.codes().columns[p.column].data(), window});
  }
  std::ranges::move(sampled, std::back_inserter(state.sample));
  if (state.sample.size() > 2 * state.sample_rows) {
    KeepFirst(state.sample_rows, state.sample);
    state.cutoff = state.sample.back().priority;
  }
}

void TrapWatch::ReportValues(Monitor& monitor) const {
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  KeepFirst(state.sample_rows, state.sample);
  for (size_t w = 0; w < state.watched.size(); ++w) {
    state.ReportTwins(state.watched[w], state.SampledCells(w), monitor);
  }
  state.strays.Report(monitor);
}

void TrapWatch::Report(bool shuffled, Monitor& monitor) const {
  State& state = *state_;
  if (state.ids) state.ids->RefuseRepeats();
  ReportValues(monitor);
  const std::lock_guard lock(state.mutex);
  std::vector<std::string> grouped;
  for (const State::Protected& p : state.protecteds) {
    if (!shuffled && p.neighbours.grouped()) grouped.push_back(p.name);
  }
  if (!grouped.empty()) {
    Warn(monitor,
         "{} is sorted or grouped by the protected {} {}, so a row's place gives its "
         "value away.\nLeave {} out.",
         state.source, grouped.size() == 1 ? "column" : "columns", ListNames(grouped),
         Option("no-shuffle"));
  }
}

}  // namespace twofold

#include "boundary/discovery/census.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/pipeline.h"
#include "base/text.h"
#include "boundary/discovery/frequent_cells.h"
#include "schema/encoder.h"
#include "steps/domains/hints.h"

namespace twofold {
namespace {

/// The different cells that are held: by all columns together, and by each.
constexpr size_t kSharedRoom = size_t{1} << 22;
constexpr size_t kMostRoom = size_t{1} << 15;
constexpr size_t kLeastRoom = size_t{1} << 10;
/// The floor is so many times what can be missed, so that a column of ids needs no second reading.
constexpr size_t kFloorMargin = 4;

/// A longer cell is never a value, and is counted as this stand-in.
constexpr size_t kLongestValue = 400;
constexpr std::string_view kTooLong = "\xFE";

std::string_view KeyOf(std::string_view cell) {
  const auto is_plain = [](char c) { return static_cast<signed char>(c) > ' '; };
  if (!cell.empty() && !(is_plain(cell.front()) && is_plain(cell.back()))) cell = Trim(cell);
  return cell.size() > kLongestValue ? kTooLong : cell;
}

/// Says what each cell is.
class CellJudge {
 public:
  explicit CellJudge(const CensusOptions::Wanted& wanted) : is_code_(wanted.is_code) {
    for (const std::string& text : wanted.missing) longest_ = std::max(longest_, text.size() + 8);
    if (longest_ > 0) missing_.emplace(Column{.nullable = true}, wanted.missing);
  }

  CellKind Add(std::string_view key, uint64_t people, Shape& shape) const {
    const bool missing = key.empty() || (key.size() <= longest_ && missing_->Encode(key));
    if (!missing && !(is_code_ && is_code_(key))) return shape.Add(key, people);
    const CellKind kind = missing ? CellKind::kMissing : CellKind::kText;
    shape.Add(kind, people);
    return kind;
  }

 private:
  std::function<bool(std::string_view)> is_code_;
  std::optional<Encoder> missing_;
  size_t longest_ = 0;
};

/// What one thread has seen of one column.
struct Part {
  FrequentCells cells;
  Shape shape;
};

struct Item {
  CellBlock block;
  /// Empty if every cell is counted.
  std::vector<bool> skipped;
};

class CensusTaker {
 public:
  CensusTaker(const std::function<std::unique_ptr<TableReader>()>& open,
              const CensusOptions& options, Monitor& monitor)
      : open_(open),
        options_(options),
        monitor_(monitor),
        room_(std::clamp(kSharedRoom / std::max<size_t>(options.columns.size(), 1), kLeastRoom,
                         kMostRoom)) {
    for (const CensusOptions::Wanted& wanted : options.columns) {
      judges_.emplace_back(wanted);
      parts_.emplace_back(options.threads, Part{FrequentCells(room_), Shape(wanted.near_year)});
    }
  }

  Census Run() {
    const auto count = [&](const Item& item, size_t thread) {
      for (size_t c = 0; c < parts_.size(); ++c) Count(item, c, parts_[c][thread]);
    };
    census_.rows = Read(count, options_.observe);
    std::vector<TextIndex> unsure(parts_.size());
    census_.columns.assign(parts_.size(), {Shape(0)});
    ParallelFor(options_.threads, parts_.size(), [&](size_t c) { Gather(c, unsure[c]); });
    if (!options_.read_once && std::ranges::any_of(unsure, &TextIndex::size)) Recount(unsure);
    for (ColumnCensus& column : census_.columns)
      std::erase_if(column.values,
                    [&](const auto& value) { return value.second.people <= column.floor; });
    return std::move(census_);
  }

 private:
  /// Returns the number of rows.
  uint64_t Read(const std::function<void(const Item&, size_t thread)>& visit,
                const std::function<void(const CellBlock&)>& observe) {
    const std::unique_ptr<TableReader> reader = open_();
    std::vector<Item> items(Pipeline::Slots(options_.threads));
    uint64_t fetched = 0;
    uint64_t rows = 0;
    const auto fetch = [&](size_t slot) {
      auto& [block, skipped] = items[slot];
      if (!options_.skip) return reader->Fetch(block);
      if (!reader->Next(block)) return false;
      skipped.assign(block.rows * parts_.size(), false);
      options_.skip(block, fetched, skipped);
      fetched += block.rows;
      return true;
    };
    const auto work = [&](size_t slot, size_t /*item*/, size_t thread) {
      if (!options_.skip) reader->Split(items[slot].block);
      visit(items[slot], thread);
    };
    const auto finish = [&](size_t slot) {
      rows += items[slot].block.rows;
      if (observe) observe(items[slot].block);
    };
    const auto poll = [&] {
      monitor_.Progress("Counting", std::lround(1000 * reader->progress()), 1000);
    };
    Pipeline{fetch, work, finish, poll}.Run(options_.threads);
    census_.info = reader->info();
    if (options_.finished) options_.finished(*reader);
    return rows;
  }

  template <typename Action>
  void ForEachKey(const Item& item, size_t c, const Action& action) const {
    const size_t position = options_.columns[c].position;
    for (size_t row = 0; row < item.block.rows; ++row) {
      if (item.skipped.empty() || !item.skipped[row * parts_.size() + c])
        action(KeyOf(item.block.at(row, position)));
    }
  }

  void Count(const Item& item, size_t c, Part& part) const {
    const FrequentCells::Sink forgotten = [&](std::string_view cell, uint64_t people) {
      judges_[c].Add(cell, people, part.shape);
    };
    ForEachKey(item, c, [&](std::string_view key) { part.cells.Add(key, forgotten); });
  }

  /// Adds up the threads' parts. A cell that may be above the floor, and of which some people may
  /// have been missed, goes to `unsure`. A cell that no part holds is below the floor.
  void Gather(size_t c, TextIndex& unsure) {
    ColumnCensus& column = census_.columns[c];
    const std::vector<Part> parts = std::move(parts_[c]);
    TextIndex held;
    for (const Part& part : parts)
      part.cells.ForEach([&](std::string_view cell, uint64_t /*people*/) { held.Add(cell); });
    const auto forgot = [](const Part& part) { return part.cells.missed() > 0; };
    if (!options_.lowest_floor || held.size() > room_ || std::ranges::any_of(parts, forgot))
      column.floor = kFloorMargin * options_.people.value_or(census_.rows) / room_;

    column.shape = Shape(options_.columns[c].near_year);
    for (const Part& part : parts) column.shape += part.shape;
    for (size_t i = 0; i < held.size(); ++i) {
      FrequentCells::Entry sum;
      for (const Part& part : parts) {
        const FrequentCells::Entry entry = part.cells.Find(held[i]);
        sum = {sum.seen + entry.seen, sum.missed + entry.missed};
      }
      const CellKind kind = judges_[c].Add(held[i], sum.seen, column.shape);
      if (kind == CellKind::kMissing || held[i] == kTooLong ||
          sum.seen + sum.missed <= column.floor)
        continue;
      column.values.emplace(held[i], ColumnCensus::Value{sum.seen, kind});
      if (sum.missed > 0) unsure.Add(held[i]);
    }
  }

  void Recount(const std::vector<TextIndex>& unsure) {
    std::vector<std::vector<uint64_t>> people(options_.threads * unsure.size());
    for (size_t i = 0; i < people.size(); ++i) people[i].resize(unsure[i % unsure.size()].size());
    const auto count = [&](const Item& item, size_t thread) {
      for (size_t c = 0; c < unsure.size(); ++c) {
        if (unsure[c].size() == 0) continue;
        ForEachKey(item, c, [&](std::string_view key) {
          if (const auto number = unsure[c].Find(key))
            ++people[thread * unsure.size() + c][*number];
        });
      }
    };
    if (Read(count, nullptr) != census_.rows)
      FailInput(In(census_.info.source), "the table changed while it was read.");
    for (size_t c = 0; c < unsure.size(); ++c) {
      for (size_t i = 0; i < unsure[c].size(); ++i) {
        uint64_t& sum = census_.columns[c].values.find(unsure[c][i])->second.people = 0;
        for (size_t thread = 0; thread < options_.threads; ++thread)
          sum += people[thread * unsure.size() + c][i];
      }
    }
  }

  const std::function<std::unique_ptr<TableReader>()>& open_;
  const CensusOptions& options_;
  Monitor& monitor_;
  size_t room_;
  std::vector<CellJudge> judges_;
  /// By column, and then by thread.
  std::vector<std::vector<Part>> parts_;
  Census census_;
};

}  // namespace

int NearYear(std::string_view column, int this_year) {
  constexpr int kFarthestAhead = 20;
  return this_year - 49 + (NamesBirth(column) ? 0 : kFarthestAhead);
}

Census TakeCensus(const std::function<std::unique_ptr<TableReader>()>& open,
                  const CensusOptions& options, Monitor& monitor) {
  return CensusTaker(open, options, monitor).Run();
}

}  // namespace twofold

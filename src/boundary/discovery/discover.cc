#include "boundary/discovery/discover.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/json.h"
#include "base/text.h"
#include "boundary/discovery/noisy_counts.h"
#include "input/column_match.h"
#include "input/reblock.h"
#include "privacy/mechanism/accountant.h"
#include "schema/schema_io.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

/// A keyed run uses this year in place of the clock's, so that it repeats in any later year.
constexpr int kKeyedYear = 2026;

/// Any change to a cell, to a schema or to the budget gives another key.
Key KeyOfRun(std::span<const OpenTable> tables, const DiscoveryOptions& options, Monitor& monitor) {
  if (!options.key) return Key::Fresh();
  constexpr size_t kHashedRows = 4096;
  Hasher hasher(*options.key);
  const Account whole = Accountant(options.budget).ForDiscovery(1, 0);
  hasher.Add("discovery").Add(whole.Quote(1).units).Add(fmt::to_string(whole.delta()));
  for (const OpenTable& table : tables) {
    hasher.Add(SchemaToJson(*table.schema).dump(-1, ' ', false, Json::error_handler_t::replace));
    const std::unique_ptr<TableReader> reader =
        Reblocked(table.source.open(table.schema), kHashedRows);
    for (CellBlock block; reader->Next(block);) {
      block.cells.resize(block.rows * block.columns);
      hasher.Add(block.cells).Add(block.bytes.view());
      monitor.Progress("Reading", std::lround(1000 * reader->progress()), 1000);
    }
  }
  return hasher.Finish();
}

/// The open columns of all tables, and their true counts.
struct Opened {
  std::vector<OpenColumn> columns;
  std::vector<ColumnCensus> census;
  uint64_t people = 0;
};

void CountTable(const OpenTable& table, const std::vector<uint64_t>* picked,
                const DiscoveryOptions& options, Opened& opened, Monitor& monitor) {
  const Schema& schema = *table.schema;
  if (std::ranges::none_of(schema.columns, &Column::open)) return;
  const auto open = [&] { return table.source.open(&schema); };
  const TableInfo info = open()->info();
  const std::vector<std::optional<size_t>> positions = MatchColumns(schema, info);
  CensusOptions wanted{.threads = options.threads};
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!column.open) continue;
    const size_t position = positions[c].value();
    std::vector<std::string> missing = schema.missing;
    missing.insert(missing.end(), column.missing.begin(), column.missing.end());
    wanted.columns.push_back({position, std::move(missing),
                              NearYear(column.name, options.key ? kKeyedYear : YearOf(Today()))});
    // How a file stores a column is no hint here, since a program may have chosen it by the cells.
    opened.columns.push_back({.column = column,
                              .chosen = c < table.listed || FindName(column.name, options.chosen),
                              .ranked = info.columns[position].measure == MeasureLevel::kOrdinal,
                              .notation = info.notation,
                              .where = info.Where(position)});
  }
  if (picked != nullptr) {
    wanted.people = opened.people;
    wanted.skip = [&](const CellBlock& block, uint64_t /*first_row*/, std::vector<bool>& skipped) {
      const auto width = std::ssize(wanted.columns);
      for (size_t row = 0; row < block.rows; ++row) {
        if (!std::ranges::binary_search(*picked, block.positions[row]))
          std::fill_n(skipped.begin() + static_cast<std::ptrdiff_t>(row) * width, width, true);
      }
    };
  }
  Census census = TakeCensus(open, wanted, monitor);
  if (picked == nullptr) opened.people = census.rows;
  if (opened.people == 0) FailInput(In(info.source), "the table has no rows.");
  std::ranges::move(census.columns, std::back_inserter(opened.census));
}

}  // namespace

Account DiscoveryAccount(const Budget& budget, size_t open, size_t protected_columns) {
  return Accountant(budget).ForDiscovery(
      ColumnCounts::kMostShare * static_cast<long double>(open) / protected_columns,
      ColumnCounts::kValueRounds * open);
}

std::vector<Domain> Discover(std::span<const OpenTable> tables, const DiscoveryOptions& options,
                             Monitor& monitor) {
  const Key key = KeyOfRun(tables, options, monitor);
  const Picks picks = options.pick ? options.pick(key.Derive("picks")) : Picks();
  Opened opened{.people = picks.people};
  size_t protecteds = 0;
  bool describes = false;
  for (size_t t = 0; t < tables.size(); ++t) {
    CountTable(tables[t], options.pick ? &picks.positions[t] : nullptr, options, opened, monitor);
    const std::vector<Column>& columns = tables[t].schema->columns;
    protecteds += std::ranges::count_if(columns, &Column::is_protected);
    describes |= std::ranges::any_of(columns, &Column::coded);
  }

  NoisyCounts counts(std::move(opened.census),
                     DiscoveryAccount(options.budget, opened.columns.size(), protecteds),
                     key.Derive("counts"));
  // A new spelling of missing would change how described columns and keys are read.
  Domains found = FindDomains(counts, opened.columns,
                              {.people = opened.people,
                               .missing = tables[0].schema->missing,
                               .choose_missing = !describes && !options.pick,
                               .today = options.key ? std::nullopt : std::optional(Today())});
  const DiscoveryCost cost{std::nextafter(static_cast<double>(counts.account().spent()), HUGE_VAL),
                           counts.account().delta(), options.key ? counts.NoiseName() : ""};
  auto next = found.columns.begin();
  for (const OpenTable& table : tables) {
    table.schema->discovery = cost;
    table.schema->missing = found.missing;
    for (Column& column : table.schema->columns) {
      if (!column.open) continue;
      column = next++->column;
      // The release picks other rows, so it counts something else.
      if (options.pick) column.found.clear();
    }
  }
  return std::move(found.columns);
}

}  // namespace twofold

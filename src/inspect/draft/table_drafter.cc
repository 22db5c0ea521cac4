#include "inspect/draft/table_drafter.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/stat_times.h"
#include "input/column_match.h"
#include "input/linked/key_reader.h"
#include "inspect/draft/codebook.h"
#include "inspect/draft/draft_counts.h"
#include "inspect/draft/suggestions.h"
#include "steps/domains/find_domains.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

/// An address on each of a customer's invoices is as rare as one on a single row, so a cell that
/// its person has had before is not counted.
void CountPeopleOnce(KeyReader key, CensusOptions& options) {
  options.skip = [key = std::move(key), &columns = options.columns, seen = TextIndex()](
                     const CellBlock& block, uint64_t first_row,
                     std::vector<bool>& skipped) mutable {
    if (first_row == 0) seen.Clear();
    for (size_t row = 0; row < block.rows; ++row) {
      const uint64_t person = HashText(key.Read(block, row).value_or(""));
      for (size_t c = 0; c < columns.size(); ++c) {
        const auto hash = std::bit_cast<std::array<char, sizeof person>>(
            Scatter(person + c) ^ HashText(block.at(row, columns[c].position)));
        const size_t before = seen.size();
        skipped[row * columns.size() + c] = seen.Add({hash.data(), hash.size()}) < before;
      }
    }
  };
}

/// In files joined end to end, a later header would be a person.
void RefuseRepeatedHeader(const Census& census, const CensusOptions& options) {
  size_t named = 0;
  for (size_t c = 0; c < census.columns.size(); ++c) {
    const ColumnCensus& column = census.columns[c];
    const std::string_view name = Trim(census.info.columns[options.columns[c].position].name);
    if (column.floor > 0 || column.values.empty() || name.empty()) continue;
    if (!column.values.contains(name)) return;
    ++named;
  }
  if (named < 2) return;
  FailInput(In(census.info.source),
            "the header occurs again among the rows, as it does when files are joined.\nRemove its "
            "copies.{}",
            census.info.columns[0].dialect == Dialect::kNone
                ? Say("\nIf it is a person, pass {}.", Option("no-header"))
                : "");
}

std::string RemarkOn(const Domain& domain, size_t min_count, Monitor& monitor) {
  const Column& column = domain.column;
  if (!column.is_protected()) {
    Note(monitor, domain.where, "dropped, because {}", domain.reason);
    std::string remark = "Dropped, because " + Worded(domain.reason);
    std::ranges::replace(remark, '\n', ' ');
    return remark;
  }
  std::string remark;
  if (domain.has_rare) {
    remark =
        column.binned()
            ? "Some cells cannot be read, and count as missing. "
            : fmt::format("Values that fewer than {} people have count as `other`. ", min_count);
    Note(monitor, domain.where, "{}", Trim(remark));
  }
  if (!column.special.empty()) {
    remark +=
        "The codes in `special` are published as they are. Move one that means no answer to "
        "`missing`, with `nullable = true`. ";
  }
  if (column.size() == 1) remark += "Every row has the same value. Dropping it saves budget. ";
  if (column.values.size() > 100) remark += "So many values need a large budget; group them.";
  return std::string(Trim(remark));
}

}  // namespace

TableDrafter::TableDrafter(const DraftHints& hints, size_t threads, Monitor& monitor)
    : hints_(hints), threads_(threads), monitor_(monitor) {
  constexpr size_t kMostSpellings = 50;
  if (hints.missing.size() > kMostSpellings)
    FailUsage("{} takes at most {} spellings.", Option("missing"), kMostSpellings);
}

Census TableDrafter::Add(const TableSource& source, std::unique_ptr<TableReader> reader,
                         const std::vector<Task>& tasks, const std::vector<std::string>& owner) {
  const TableInfo info = reader->info();
  const std::vector<std::string> names = DistinctNames(info);
  CensusOptions options{.lowest_floor = true, .read_once = !source.repeatable, .threads = threads_};
  std::vector<size_t> positions;
  for (size_t c = 0; c < tasks.size(); ++c) {
    if (tasks[c] == Task::kNothing) continue;
    const ColumnInfo& stored = info.columns[c];
    positions.push_back(c);
    options.columns.push_back(
        {c, hints_.missing, NearYear(names[c], YearOf(Today())), CodeTest(stored)});
    const bool dated = stored.storage == Storage::kDate || stored.storage == Storage::kTimestamp;
    open_.push_back({.column = {names[c]},
                     .chosen = tasks[c] == Task::kDraftChosen,
                     .dated = dated && !ShowsMonths(stored),
                     .labelled = options.columns.back().is_code != nullptr,
                     .notation = info.notation,
                     .where = info.Where(c)});
  }
  Table& table = tables_.emplace_back(Table{info, tasks, RowSample(positions)});
  table.orders.resize(tasks.size());
  if (!owner.empty()) CountPeopleOnce({PositionsOf(owner, info), hints_.missing}, options);
  options.observe = [&](const CellBlock& block) { table.sample.Add(block); };
  options.finished = [&](const TableReader& read) {
    for (const size_t c : positions) table.orders[c] = read.Order(c);
  };
  Census census = TakeCensus([&] { return reader ? std::move(reader) : source.open(nullptr); },
                             options, monitor_);
  RefuseRepeatedHeader(census, options);
  std::ranges::move(census.columns, std::back_inserter(census_));
  census.columns.clear();
  return census;
}

std::vector<Draft> TableDrafter::Finish() {
  DraftCounts counts(std::move(census_), hints_.min_count);
  Domains found =
      FindDomains(counts, open_, {.people = 1, .missing = hints_.missing, .today = Today()});
  std::vector<Draft> drafts;
  size_t next = 0;
  for (const Table& table : tables_) {
    Draft& draft = drafts.emplace_back(Draft{.schema = {.missing = found.missing}});
    for (std::string& name : DistinctNames(table.info))
      draft.schema.columns.push_back({std::move(name), Role::kDrop});
    draft.remarks.resize(table.tasks.size());
    for (size_t c = 0; c < table.tasks.size(); ++c) {
      if (table.tasks[c] == Task::kNothing) continue;
      const ColumnCensus& census = counts.columns()[next];
      Domain& domain = found.columns[next++];
      if (table.tasks[c] == Task::kCheckKept) {
        if (domain.column.is_protected()) continue;
        Warn(monitor_, "{0} keep publishes {1} as it is, although {2}\nUse {3} to leave it out.",
             Option("rest"), table.info.Called(c), MessageAt({}, domain.reason).cause,
             Option("drop"));
        continue;
      }
      if (domain.column.is_protected()) {
        if (!table.orders[c].empty()) OrderValues(table.orders[c], domain.column);
        FollowCodebook(table.info.columns[c], census, found.missing, domain.column);
        domain.column.label = table.info.columns[c].label;
      }
      draft.remarks[c] = RemarkOn(domain, hints_.min_count, monitor_);
      draft.schema.columns[c] = std::move(domain.column);
    }
    AddSuggestions(table.sample, table.info, hints_.min_count, draft, monitor_);
  }
  return drafts;
}

}  // namespace twofold

#include "steps/publish/unit_maker.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "steps/restore/restorer.h"

namespace twofold {
namespace {

/// After so many attempts, a parent gets fewer rows with each further one.
constexpr int kAttemptsAtFullSize = 12;
constexpr int kMostAttempts = 300;
/// A row's numbers get so many steps to meet the rules, before its parent's rows are drawn again.
constexpr int kStepsForRow = 400;

/// The units are in a random order, so the first ones are a sample.
CodeBatch SampleOfUnits(const RowSink::Setting& setting) {
  const Restorer restorer(setting.model);
  RandomStream random(setting.sealed.key.Derive("sequences"));
  CodeBatch sample{0, std::vector<std::vector<Code>>(setting.model.columns.size())};
  Reports reports;
  for (size_t batch = 0;
       batch < setting.sealed.reports->batches() && sample.rows < Sequences::kMostSampled;
       ++batch) {
    setting.sealed.reports->Read(batch, reports);
    for (const CodeBatch& codes : {restorer.Restore(reports, random), reports.kept_codes}) {
      for (size_t c = 0; c < codes.columns.size(); ++c)
        std::ranges::copy(codes.columns[c], std::back_inserter(sample.columns[c]));
    }
    sample.rows += reports.rows();
  }
  return sample;
}

template <typename Cell>
void AppendCells(const std::vector<std::vector<Cell>>& from, size_t first, size_t last,
                 std::vector<std::vector<Cell>>& to) {
  to.resize(from.size());
  for (size_t c = 0; c < from.size(); ++c) {
    if (!from[c].empty()) to[c].insert(to[c].end(), from[c].data() + first, from[c].data() + last);
  }
}

}  // namespace

void UnitMaker::Numbered::Append(const Numbered& from, size_t p) {
  const size_t first = from.rows.starts[p];
  const size_t last = from.rows.starts[p + 1];
  AppendCells(from.rows.codes.columns, first, last, rows.codes.columns);
  AppendCells(from.codes.columns, first, last, codes.columns);
  AppendCells(from.units, first, last, units);
  codes.rows = rows.codes.rows += last - first;
  rows.starts.push_back(static_cast<uint32_t>(codes.rows));
}

UnitMaker::UnitMaker(const LinkedSchema& schema, const Record& record,
                     const RowSink::Setting& setting)
    : schema_(schema),
      record_(record),
      sequences_(schema, record, setting.model, SampleOfUnits(setting),
                 {setting.threads, [&] { setting.monitor.Progress("Fitting", 0, 0); }}) {
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const Schema& own = t == 0 ? schema.tables[0].schema : sequences_.layout(t).rules.schema;
    std::vector<size_t> order(own.columns.size());
    std::iota(order.begin(), order.end(), 0);
    makers_.push_back(std::make_unique<CellMaker>(
        own, setting, t == 0 ? order : sequences_.layout(t).places, order,
        t == 0 ? CellMaker::Kept::kAll : CellMaker::Kept::kGiven));
  }
}

UnitMaker::Made UnitMaker::Make(CodeBatch units, TextColumns kept, RandomStream& random) const {
  std::vector<Numbered> tables(schema_.tables.size());
  Numbered& unit = tables[0];
  unit.codes = units;
  unit.codes.columns.resize(schema_.tables[0].schema.columns.size());
  unit.rows.codes = std::move(units);
  NumberedRows numbered = makers_[0]->Number(unit.codes, kept, random);
  makers_[0]->ObeyAll(numbered, random);
  unit.units = std::move(numbered.units);
  UpdateCodes(0, unit);
  for (size_t t = 1; t < tables.size(); ++t)
    tables[t] = MakeTable(t, tables[schema_.tables[t].parent()], random);

  Made made;
  for (size_t t = 0; t < tables.size(); ++t) {
    TextColumns text =
        t == 0 ? std::exchange(kept, {}) : TextColumns(tables[t].codes.columns.size());
    NumberedRows rows{tables[t].codes, std::move(tables[t].units)};
    makers_[t]->Spell(rows, text, random);
    made.rows.push_back(std::move(tables[t].rows));
    made.cells.push_back({std::move(tables[t].codes), std::move(text)});
  }
  return made;
}

void UnitMaker::UpdateCodes(size_t t, Numbered& table) const {
  for (const Record::Field& field : record_.parts[t].fields) {
    if (field.column) table.rows.codes.columns[field.place] = table.codes.columns[*field.column];
  }
}

UnitMaker::Numbered UnitMaker::MakeTable(size_t t, Numbered& parents, RandomStream& random) const {
  const PrivateTable& table = schema_.tables[t];
  std::vector<uint32_t> counts = sequences_.DrawCounts(t, parents.rows.codes, random);
  std::vector<Numbered> attempts;
  // The attempt that each parent's rows come from.
  std::vector<int> sources(counts.size());
  std::vector<bool> stuck;
  for (int attempt = 0; attempt == 0 || std::ranges::count(stuck, true) > 0; ++attempt) {
    if (attempt == kMostAttempts) {
      FailInput(In(schema_.source),
                "the rules leave no rows for some {}, given the cells that it has.\nRemove a rule, "
                "widen the `bins`, or lower `min_rows`.",
                schema_.one_file ? schema_.unit_name() : "parent of table " + Quoted(table.name));
    }
    attempts.push_back(Attempt(t, parents, counts, random, stuck));
    for (size_t p = 0; p < counts.size(); ++p) {
      if (!stuck[p]) counts[p] = 0;
      if (stuck[p]) sources[p] = attempt + 1;
      if (!stuck[p] || attempt < kAttemptsAtFullSize) continue;
      counts[p] -= static_cast<uint32_t>((counts[p] - table.min_rows() + 3) / 4);
      // Nothing rests on the unit's numbers yet, and others in the same bins may leave more room.
      NumberedRows above{parents.codes, std::move(parents.units)};
      if (t == 1 && counts[p] == table.min_rows()) makers_[0]->Redraw(above, p, random);
      parents.units = std::move(above.units);
    }
  }
  Numbered made{.rows = {.starts = {0}}};
  if (attempts.size() == 1) made = std::move(attempts[0]);
  for (size_t p = 0; attempts.size() > 1 && p < counts.size(); ++p)
    made.Append(attempts[sources[p]], p);
  UpdateCodes(t, made);
  sequences_.ShowToParents(t, made.rows, parents.rows.codes);
  return made;
}

UnitMaker::Numbered UnitMaker::Attempt(size_t t, const Numbered& parents,
                                       std::span<const uint32_t> counts, RandomStream& random,
                                       std::vector<bool>& stuck) const {
  const TableLayout& layout = sequences_.layout(t);
  Numbered made{sequences_.Draw(t, parents.rows.codes, counts, random, stuck)};
  const size_t count = made.codes.rows = made.rows.codes.rows;
  for (const Column& column : layout.rules.schema.columns) {
    const size_t c = made.codes.columns.size();
    made.codes.columns.push_back(column.is_protected()
                                     ? made.rows.codes.columns[layout.places[c]]
                                     : std::vector<Code>(c >= layout.rules.later ? count : 0));
  }
  NumberedRows rows = makers_[t]->Number(made.codes, {}, random);
  for (size_t c = layout.rules.later; c < rows.units.size(); ++c)
    rows.units[c].assign(count, kNoNumber);
  for (size_t p = 0; p < counts.size(); ++p)
    stuck[p] = stuck[p] || !Obey(t, parents, p, made.rows.starts, rows, random);
  made.units = std::move(rows.units);
  return made;
}

bool UnitMaker::Obey(size_t t, const Numbered& parents, size_t p, std::span<const uint32_t> starts,
                     NumberedRows& rows, RandomStream& random) const {
  const RowSchema& rules = sequences_.layout(t).rules;
  const size_t first = starts[p];
  const std::optional<size_t> order_by = schema_.tables[t].order_by;
  // The bins ascend already, so sorting leaves each number in its own.
  if (order_by && !rows.units[*order_by].empty())
    std::sort(rows.units[*order_by].data() + first, rows.units[*order_by].data() + starts[p + 1]);
  for (size_t row = first; row < starts[p + 1]; ++row) {
    rows.codes.columns[rules.later][row] = row > first ? 1 : 0;
    for (size_t c = rules.later + 1; c < rules.cells.size(); ++c) {
      const auto [of, column] = rules.cells[c];
      if (of != Of::kParent && row == first) continue;
      const size_t at = of == Of::kParent ? p : of == Of::kFirst ? first : row - 1;
      const std::vector<Code>& codes =
          (of == Of::kParent ? parents.codes : rows.codes).columns[column];
      const std::vector<int64_t>& units = (of == Of::kParent ? parents.units : rows.units)[column];
      if (!codes.empty()) rows.codes.columns[c][row] = codes[at];
      if (!units.empty()) rows.units[c][row] = units[at];
    }
    if (!makers_[t]->Obey(rows, row, kStepsForRow, random) || !AllowsCodes(rules.schema, rows, row))
      return false;
  }
  return true;
}

}  // namespace twofold

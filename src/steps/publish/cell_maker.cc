#include "steps/publish/cell_maker.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "schema/derived.h"
#include "schema/scalar.h"
#include "schema/spellings.h"
#include "schema/structure.h"

namespace twofold {

OutputColumn OutputOf(const Schema& schema, size_t c, size_t index) {
  const Column& column = schema.columns[c];
  return {.column = AsPublished(schema, c),
          .index = index,
          .declared = {.name = column.name},
          .unbounded = column.bands.empty() && (column.since || column.weight)};
}

void Declare(const Column& column, const ColumnInfo& input, OutputColumn& output) {
  // These are published as other values than the input has.
  const bool respelled = column.derived || !column.bands.empty();
  output.declared = respelled && column.role != Role::kKeep
                        ? ColumnInfo{.name = input.name, .label = input.label}
                        : input;
}

std::vector<size_t> InInputOrder(const TableShape& shape) {
  std::vector<size_t> ranks;
  ranks.reserve(shape.positions.size());
  for (const std::optional<size_t> position : shape.positions) {
    ranks.push_back(position ? 2 * *position + 1 : ranks.empty() ? 0 : (ranks.back() + 1) / 2 * 2);
  }
  std::vector<size_t> order(ranks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t c) { return ranks[c]; });
  return order;
}

CellMaker::CellMaker(const Schema& schema, const RowSink::Setting& setting,
                     std::span<const size_t> places, std::span<const size_t> order, Kept kept)
    : schema_(schema), draws_(schema.columns.size()) {
  for (const size_t c : order) {
    if (!schema.columns[c].is_protected() || !schema.columns[c].binned() ||
        schema.columns[c].time_of)
      continue;
    draws_[c].emplace(schema, c, setting.model.columns[places[c]].shares, setting.model.rows);
    drawn_.emplace_back(c, AsPublished(schema, c));
  }
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (!schema.columns[c].time_of || !schema.columns[c].is_protected()) continue;
    draws_[c].emplace(schema, c, setting.model.columns[places[c]].shares, setting.model.rows);
    times_.push_back(c);
  }
  const std::vector<TableShape>& shapes = setting.sealed.shapes;
  const Notation notation = shapes.empty() ? Notation() : shapes[0].info.notation;
  std::vector<bool> sources(schema.columns.size(), kept == Kept::kAll);
  for (const Column& column : schema.columns) {
    if (column.derived) sources[column.derived->from] = true;
  }
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.role != Role::kKeep || kept == Kept::kGiven) continue;
    if (!kept_codes_ && (sources[c] || !schema.comparing.empty() || !schema.totals.empty())) {
      kept_codes_.emplace(schema, notation);
    }
    if (column.binned() && (sources[c] || NeedsNumber(schema, c))) {
      kept_numbers_.emplace_back(c, Encoder(column, schema.missing, notation));
    }
  }
  if (!schema.comparing.empty()) comparisons_.emplace(schema, draws_);
  if (!schema.totals.empty()) raking_ = std::make_unique<Raking>(schema);
}

void CellMaker::Make(CodeBatch& codes, TextColumns& text, RandomStream& random) const {
  NumberedRows rows = Number(codes, text, random);
  ObeyAll(rows, random);
  Spell(rows, text, random);
}

NumberedRows CellMaker::Number(CodeBatch& codes, const TextColumns& text,
                               RandomStream& random) const {
  NumberedRows rows{codes, std::vector<std::vector<int64_t>>(schema_.columns.size())};
  ReadKept(text, rows);
  for (const auto& [c, published] : drawn_) {
    const std::vector<Code>& bins = codes.columns[c];
    const size_t count = schema_.columns[c].bin_count();
    std::vector<int64_t>& units = rows.units[c];
    units.resize(codes.rows);
    for (size_t row = 0; row < codes.rows; ++row) {
      units[row] = bins[row] < count ? draws_[c]->Draw(bins[row], random) : kNoNumber;
    }
  }
  for (const size_t c : times_) SetTimeOfDay(c, rows, random);
  return rows;
}

void CellMaker::ObeyAll(NumberedRows& rows, RandomStream& random) const {
  constexpr int kMostSteps = 20'000;
  const auto is_counted = [&](const auto& drawn) {
    return schema_.columns[drawn.first].since.has_value();
  };
  if (!comparisons_ && std::ranges::none_of(drawn_, is_counted)) return;
  for (size_t row = 0; row < rows.codes.rows; ++row) {
    if (Obey(rows, row, kMostSteps, random)) continue;
    FailInput(In(schema_.source),
              "the [[forbid]] rules that compare columns cannot be met for a row, given its kept "
              "cells if it has any.\nRemove a rule, or widen the `bins`.");
  }
}

bool CellMaker::Obey(NumberedRows& rows, size_t row, int steps, RandomStream& random) const {
  for (const auto& [c, published] : drawn_) {
    if (schema_.columns[c].since) DropUncounted(c, rows, row);
  }
  return !comparisons_ || comparisons_->Obey(rows, row, steps, random);
}

void CellMaker::Redraw(NumberedRows& rows, size_t row, RandomStream& random) const {
  std::vector<int64_t> before;
  for (const auto& [c, published] : drawn_) {
    int64_t& units = rows.units[c][row];
    if (before.emplace_back(units) != kNoNumber)
      units = draws_[c]->Draw(rows.codes.columns[c][row], random);
  }
  if (Obey(rows, row, /*steps=*/0, random)) return;
  for (size_t i = 0; i < before.size(); ++i) rows.units[drawn_[i].first][row] = before[i];
}

void CellMaker::Spell(NumberedRows& rows, TextColumns& text, RandomStream& random) const {
  for (size_t c = 0; c < schema_.columns.size(); ++c) {
    if (schema_.columns[c].derived) Derive(c, rows);
  }
  if (raking_) raking_->Apply(rows, random);
  for (const auto& [c, published] : drawn_) {
    if (published.binned()) SpellColumn(c, published, rows, text[c]);
  }
}

void CellMaker::ReadKept(const TextColumns& text, NumberedRows& rows) const {
  if (kept_codes_) {
    CodeBatch kept = kept_codes_->CodesOf(text, rows.codes.rows);
    for (size_t c = 0; c < kept.columns.size(); ++c) {
      if (!kept.columns[c].empty()) rows.codes.columns[c] = std::move(kept.columns[c]);
    }
  }
  for (const auto& [c, encoder] : kept_numbers_) {
    for (size_t row = 0; row < rows.codes.rows; ++row) {
      rows.units[c].push_back(encoder.Units(text[c][row]).value_or(kNoNumber));
    }
  }
}

void CellMaker::SetTimeOfDay(size_t c, NumberedRows& rows, RandomStream& random) const {
  const Column& time = schema_.columns[c];
  std::vector<int64_t>& moments = rows.units[*time.time_of];
  for (size_t row = 0; row < moments.size(); ++row) {
    if (moments[row] == kNoNumber) continue;
    // A method that treats each column alone may give a date no time.
    const Code bin = std::min<Code>(rows.codes.columns[c][row], time.bin_count() - 1);
    const int64_t second = (moments[row] % kSecondsInDay + kSecondsInDay) % kSecondsInDay;
    moments[row] += 60 * draws_[c]->Draw(bin, random) - second;
  }
}

void CellMaker::DropUncounted(size_t c, NumberedRows& rows, size_t row) const {
  const Column& column = schema_.columns[c];
  if (rows.units[c][row] == kNoNumber || rows.Published(schema_, c, row) != kNoNumber) return;
  if (!column.nullable) {
    FailInput(
        "a kept cell that column {} is counted from has no value.\nSet `nullable = true` for "
        "that column.",
        Named(column.name));
  }
  rows.units[c][row] = kNoNumber;
  rows.codes.columns[c][row] = static_cast<Code>(column.present());
}

void CellMaker::Derive(size_t c, NumberedRows& rows) const {
  const Derivation& derived = *schema_.columns[c].derived;
  const Column& source = schema_.columns[derived.from];
  const std::vector<Code>& from = rows.codes.columns[derived.from];
  std::vector<Code>& codes = rows.codes.columns[c];
  codes.resize(rows.codes.rows);
  for (size_t row = 0; row < codes.size(); ++row) {
    const int64_t units = source.binned() ? rows.units[derived.from][row] : 0;
    codes[row] = derived.map[DerivedSlot(derived, source, from[row], units)];
  }
}

void CellMaker::SpellColumn(size_t c, const Column& published, const NumberedRows& rows,
                            TextColumn& cells) const {
  const std::vector<Code>& codes = rows.codes.columns[c];
  const size_t bins = schema_.columns[c].bin_count();
  std::vector<std::string> words = published.special;
  words.push_back(schema_.missing_spelling());
  const size_t longest = std::ranges::max(words, {}, &std::string::size).size();
  cells.bytes().Resize(codes.size() * std::max(kMaxUnitsLength, longest));
  cells.ends().resize(1);
  char* const start = cells.bytes().data();
  char* out = start;
  for (size_t row = 0; row < codes.size(); ++row) {
    out = codes[row] < bins ? WriteUnits(rows.Published(schema_, c, row), published, out)
                            : std::ranges::copy(words[codes[row] - bins], out).out;
    cells.ends().push_back(static_cast<uint32_t>(out - start));
  }
  cells.bytes().Resize(out - start);
}

}  // namespace twofold

#include "steps/plan/measurements.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/fail.h"
#include "privacy/mechanism/plan.h"
#include "steps/plan/focus.h"

namespace twofold {
namespace {

// Changing the result of this file changes the plan, and an existing key then gives fresh noise.

// A share of ρ, chosen with `bench/accuracy`. The pairs get what this and `focus` leave.
constexpr double kSinglesShare = 0.05;

// Each person is counted in every table, so their number bounds the time of the counting.
constexpr size_t kMostPairs = 2048;
// In a larger table nearly every cell holds more noise than people.
constexpr size_t kMostCellsInPair = 8192;
constexpr size_t kMostFocusCells = kMostMeasuredCells / 2;

size_t CellsOf(const ColumnSet& columns, const Schema& schema) {
  return Measurement{columns}.Cells(schema);
}

bool Protects(const ColumnSet& columns, const Schema& schema) {
  return std::ranges::any_of(columns, [&](size_t c) { return schema.columns[c].is_protected(); });
}

/// The `focus` tables without their columns of one value, or of none so far: a kept column may get
/// its values later.
std::vector<ColumnSet> FocusTables(const Schema& schema) {
  std::vector<ColumnSet> tables;
  size_t cells = 0;
  for (ColumnSet& columns : FocusColumns(schema)) {
    std::erase_if(columns, [&](size_t c) {
      return !schema.columns[c].coded() || schema.columns[c].size() < 2;
    });
    if (columns.size() < 2 || !Protects(columns, schema) || std::ranges::count(tables, columns) > 0)
      continue;
    cells += CellsOf(tables.emplace_back(columns), schema);
  }
  if (cells > kMostFocusCells) {
    FailInput(In(schema.source),
              "the `focus` tables have {} cells, and may have {} together.\nName fewer, or use "
              "coarser columns.",
              cells, kMostFocusCells);
  }
  return tables;
}

/// Every pair with a protected column. If they are too many, or have more than `room` cells, the
/// small ones of nearby columns.
std::vector<ColumnSet> PairTables(const Schema& schema, size_t room) {
  ColumnSet varying;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.coded() && column.size() > 1 && column.level != RecordLevel::kStep)
      varying.push_back(c);
  }
  // A heap of the best pairs so far, with some to spare for those that find no room.
  constexpr size_t kMostRanked = 16 * kMostPairs;
  std::vector<std::tuple<size_t, size_t, size_t>> ranked;
  for (size_t gap = 1; gap < std::min(varying.size(), kMostPairs); ++gap) {
    // No table has fewer than four cells.
    if (ranked.size() == kMostRanked && 4 * gap > std::get<0>(ranked.front())) break;
    for (size_t i = 0; i + gap < varying.size(); ++i) {
      const Column& first = schema.columns[varying[i]];
      const Column& second = schema.columns[varying[i + gap]];
      const size_t cells = first.size() * second.size();
      if (cells > kMostCellsInPair || !(first.is_protected() || second.is_protected())) continue;
      const std::tuple pair(cells * gap, varying[i], varying[i + gap]);
      if (ranked.size() == kMostRanked) {
        if (pair > ranked.front()) continue;
        std::ranges::pop_heap(ranked);
        ranked.pop_back();
      }
      ranked.push_back(pair);
      std::ranges::push_heap(ranked);
    }
  }
  std::ranges::sort(ranked);
  std::vector<ColumnSet> pairs;
  for (const auto& [rank, first, second] : ranked) {
    const size_t cells = CellsOf({first, second}, schema);
    if (cells > room || pairs.size() == kMostPairs) continue;
    room -= cells;
    pairs.push_back({first, second});
  }
  return pairs;
}

}  // namespace

std::map<ColumnSet, long double> TablesToMeasure(const Schema& schema, bool relations) {
  std::vector<ColumnSet> singles;
  std::vector<ColumnSet> steps;
  std::vector<ColumnSet> focus;
  std::vector<ColumnSet> pairs;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.is_protected() && column.size() > 1)
      (column.level == RecordLevel::kStep ? steps : singles).push_back({c});
  }
  if (singles.empty()) return {};
  if (relations) {
    focus = FocusTables(schema);
    size_t room = kMostMeasuredCells;
    for (const ColumnSet& table : focus) room -= CellsOf(table, schema);
    pairs = PairTables(schema, room);
    // The steps between a unit's rows share the part of the pairs.
    pairs.insert(pairs.end(), steps.begin(), steps.end());
  }

  // A table's error grows as its cells over the root of its ρ, if all cells count, and hardly with
  // its cells if few hold anybody. The cube root of the cells lies between the best shares for
  // those.
  std::map<ColumnSet, long double> shares;
  const auto share_out = [&](const std::vector<ColumnSet>& tables, long double share) {
    const auto weight = [&](const ColumnSet& table) -> long double {
      if (const double worth = schema.columns[table[0]].worth; worth > 0) return worth;
      return std::cbrt(static_cast<long double>(CellsOf(table, schema)));
    };
    long double sum = 0;
    for (const ColumnSet& table : tables) sum += weight(table);
    for (const ColumnSet& table : tables) shares[table] += share * weight(table) / sum;
  };
  const long double for_focus = focus.empty() ? 0 : kFocusShare;
  const long double for_pairs = pairs.empty() ? 0 : 1 - kSinglesShare - for_focus;
  share_out(focus, for_focus);
  share_out(pairs, for_pairs);
  // A column in no pair has only its own table, which then gets what the column's pairs would have.
  std::vector<bool> paired(schema.columns.size());
  for (const ColumnSet& pair : pairs) paired[pair[0]] = paired[pair.back()] = true;
  std::vector<ColumnSet> alone = singles;
  std::erase_if(alone, [&](const ColumnSet& one) { return paired[one[0]]; });
  share_out(singles, kSinglesShare);
  share_out(alone, static_cast<long double>(alone.size()) / singles.size());
  return shares;
}

}  // namespace twofold

#include "steps/reports/kept_domains.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/pipeline.h"
#include "base/text.h"
#include "schema/encoder.h"
#include "schema/structure.h"
#include "steps/plan/plan_io.h"

namespace twofold {
namespace {

constexpr size_t kSampledCells = 8192;
// Every value adds a row to each of the column's two-way tables, and so noise and time.
constexpr size_t kMostValues = 64;
constexpr size_t kMostBins = 12;
constexpr size_t kLongestValue = 100;
constexpr size_t kLeastCount = 3;
constexpr std::string_view kOther = "(other)";

/// How often each cell that is not missing occurs in the sample.
using CellCounts = std::map<std::string, size_t, std::less<>>;

std::vector<CellCounts> SampleCells(const ReportStore& store, std::span<const size_t> columns,
                                    const Key& key, size_t threads) {
  const auto rows = store.SampleRows(kSampledCells, key);
  std::vector<CellCounts> counts(columns.size());
  std::mutex mutex;
  const auto count = [&](size_t batch) {
    if (rows[batch].empty()) return;
    thread_local TextColumns kept;
    store.ReadKept(batch, kept);
    const std::lock_guard lock(mutex);
    for (size_t k = 0; k < columns.size(); ++k) {
      for (const uint32_t row : rows[batch]) {
        ++counts[k][Normalized(kept[columns[k]][row].substr(0, 4 * kLongestValue))];
      }
    }
  };
  ParallelFor(threads, rows.size(), count);
  const Encoder missing({.values = {std::string(kOther)}, .nullable = true},
                        store.plan()->schema.missing);
  for (CellCounts& cells : counts) {
    std::erase_if(cells, [&](const auto& cell) { return missing.Encode(cell.first).has_value(); });
  }
  return counts;
}

/// Gives `column` bins of about equal shares, if nearly every cell is of `type`.
bool DeriveBins(const CellCounts& cells, ColumnType type, const Notation& notation,
                Column& column) {
  constexpr int kMostDigits = 6;
  Column binned{.name = column.name, .role = column.role, .type = type, .nullable = true};
  for (const auto& [cell, count] : cells) {
    const auto number =
        type == ColumnType::kDate ? std::nullopt : ParseNumber(cell, notation.decimal);
    if (number) binned.digits = std::clamp(-number->exponent, binned.digits, kMostDigits);
  }
  if (binned.digits > 0) binned.type = ColumnType::kDecimal;
  std::vector<int64_t> units;
  size_t others = 0;
  for (const auto& [cell, count] : cells) {
    const std::optional<int64_t> value = ParseUnits(cell, binned, notation);
    if (value && std::abs(*value) < kMaxUnits - 1) {
      units.insert(units.end(), count, *value);
    } else {
      others += count;
    }
  }
  if (units.size() <= 9 * others) return false;
  std::ranges::sort(units);
  // Each bin takes its share of what is left, so that a spike does not use up the others' bins.
  for (auto first = units.begin(); first != units.end();) {
    const auto share =
        (units.end() - first) / static_cast<ptrdiff_t>(kMostBins - binned.bins.size());
    binned.bins.push_back(*first);
    first = std::upper_bound(first, units.end(), first[std::max<ptrdiff_t>(share, 1) - 1]);
  }
  binned.bins.push_back(units.back() + 1);
  column = std::move(binned);
  return true;
}

/// Gives `column` its commonest cells as values, unless nearly all are rare.
void DeriveValues(const CellCounts& cells, Column& column) {
  std::vector<std::pair<size_t, std::string_view>> common;
  for (const auto& [cell, count] : cells) {
    if (count >= kLeastCount && cell.size() <= kLongestValue) common.emplace_back(count, cell);
  }
  std::ranges::sort(common, std::greater());
  common.resize(std::min(common.size(), kMostValues));
  if (common.empty()) return;
  for (const auto& [count, cell] : common) column.values.emplace_back(cell);
  std::ranges::sort(column.values);
  column.other = static_cast<Code>(column.values.size());
  column.values.emplace_back(kOther);
  column.nullable = true;
}

/// A column that is compared or counted from keeps the type that the schema gives it.
std::vector<size_t> OpenKeptColumns(const Schema& schema) {
  std::vector<size_t> columns;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.role == Role::kKeep && !column.coded() && !NeedsNumber(schema, c))
      columns.push_back(c);
  }
  return columns;
}

}  // namespace

bool LacksKeptDomains(const Plan& plan) {
  return plan.preset().mixture() && !OpenKeptColumns(plan.schema).empty();
}

std::shared_ptr<const Plan> WithKeptDomains(const ReportStore& store, const Notation& notation,
                                            const Key& key, size_t threads) {
  const std::vector<size_t> columns = OpenKeptColumns(store.plan()->schema);
  if (columns.empty()) return store.plan();
  const std::vector<CellCounts> counts =
      SampleCells(store, columns, key.Derive("domains"), threads);
  Plan plan = *store.plan();
  for (size_t k = 0; k < columns.size(); ++k) {
    Column& column = plan.schema.columns[columns[k]];
    const bool many = counts[k].size() > 2 * kMostBins;
    if (many && (DeriveBins(counts[k], ColumnType::kInteger, notation, column) ||
                 DeriveBins(counts[k], ColumnType::kDate, notation, column))) {
      continue;
    }
    column = {.name = column.name, .role = Role::kKeep};
    DeriveValues(counts[k], column);
  }
  plan.id = PlanId(plan);
  return std::make_shared<const Plan>(std::move(plan));
}

}  // namespace twofold

#include "steps/fit/choose_tables.h"

#include <algorithm>
#include <cmath>

#include "steps/fit/tuning.h"

namespace twofold {
namespace {

/// How much further a table is from independence than its noise explains, and the variance of that.
/// Cells count by what they could tell, so that the many nearly empty ones do not drown the rest.
std::pair<double, double> Excess(const Moments::Table& table, double rows) {
  double excess = 0;
  double variance = 0;
  for (size_t i = 0; i < table.weights.size(); ++i) {
    if (table.weights[i] == 0) continue;
    const double apart = table.apart[i];
    const double noise = 1 / table.weights[i] + (table.joint ? apart / rows : 0);
    const double miss = table.targets[i] - (table.joint ? apart : 0);
    const double worth = apart * apart / (apart * apart + 4 * noise);
    excess += worth * (miss * miss / noise - 1);
    variance += 2 * worth * worth;
  }
  // The cells of a row or a column of the table sum to a constant, and so vary together.
  for (const Moments::Variable& one : table.variables) {
    variance *=
        static_cast<double>(one.size) / static_cast<double>(std::max<size_t>(one.size - 1, 1));
  }
  return {excess, variance};
}

/// For each column, whether it is protected or shows a relation to a protected one.
std::vector<bool> RelatedColumns(const Tally& tally, const PooledTables& tables) {
  const std::vector<Column>& columns = tally.plan->schema.columns;
  const auto is_protected = [&](size_t c) { return columns[c].is_protected(); };
  std::vector<bool> related(columns.size());
  std::vector<double> excesses(columns.size());
  std::vector<double> variances(columns.size());
  for (const auto& [key, table] : tables) {
    if (std::ranges::none_of(key.columns, is_protected)) continue;
    const auto [excess, variance] = Excess(table, static_cast<double>(tally.rows()));
    for (const size_t c : key.columns) {
      excesses[c] += excess;
      variances[c] += variance;
      if (excess > tuning::kEvidenceOfTable * std::sqrt(variance)) related[c] = true;
    }
  }
  for (size_t c = 0; c < columns.size(); ++c) {
    if (is_protected(c) || excesses[c] > tuning::kEvidenceOfColumn * std::sqrt(variances[c]))
      related[c] = true;
  }
  return related;
}

}  // namespace

double WorthOf(const Moments::Table& table) {
  double worth = 0;
  for (size_t i = 0; i < table.weights.size(); ++i) {
    const double apart = table.apart[i];
    worth += table.weights[i] * apart * apart;
  }
  return worth;
}

std::vector<TableKey> WorthiestTables(const PooledTables& tables,
                                      const std::vector<TableKey>& among) {
  std::vector<std::pair<double, TableKey>> ranked;
  for (const TableKey& key : among) {
    const Moments::Table& table = tables.at(key);
    const double worth = WorthOf(table);
    if (worth > 0) ranked.emplace_back(-worth / static_cast<double>(table.weights.size()), key);
  }
  std::ranges::sort(ranked);
  std::vector<TableKey> chosen;
  size_t cells = 0;
  for (const auto& [worth, key] : ranked) {
    cells += tables.at(key).weights.size();
    if (cells > tuning::kMostCells) break;
    chosen.push_back(key);
  }
  return chosen;
}

std::vector<TableKey> ChooseTables(const Tally& tally, const PooledTables& tables) {
  const std::vector<bool> related = RelatedColumns(tally, tables);
  std::vector<TableKey> among;
  for (const auto& [key, table] : tables) {
    if (std::ranges::all_of(key.columns, [&](size_t c) { return related[c]; }))
      among.push_back(key);
  }
  return WorthiestTables(tables, among);
}

}  // namespace twofold

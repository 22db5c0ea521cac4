#include "inspect/evaluate/row_order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/fail.h"
#include "inspect/evaluate/figures.h"

namespace twofold {
namespace {

/// For each row of the original, the row of the release with the same `key`. Empty unless each key
/// is in both tables exactly once.
std::vector<uint32_t> RowsByKey(const TablePair& pair, std::span<const size_t> key) {
  constexpr uint32_t kNone = UINT32_MAX;
  Cells cells;
  cells.Assign(std::array{&pair.original, &pair.released}, key);
  std::vector<uint32_t> row_of_cell(cells.size(), kNone);
  for (uint32_t row = 0; row < pair.released.rows(); ++row) row_of_cell[cells.of(1)[row]] = row;
  std::vector<uint32_t> rows;
  rows.reserve(pair.original.rows());
  for (const uint32_t cell : cells.of(0)) {
    rows.push_back(std::exchange(row_of_cell[cell], kNone));
    if (rows.back() == kNone) return {};
  }
  return rows;
}

void Reorder(std::span<const uint32_t> rows, CodedTable& table) {
  for (CodedColumn& column : table.columns) column = column.Gather(rows);
  const std::vector<double> weights = table.weights;
  for (size_t row = 0; row < weights.size(); ++row) table.weights[row] = weights[rows[row]];
}

}  // namespace

std::string_view Name(RowOrder order) {
  constexpr std::array<std::string_view, 4> kNames = {"same", "paired", "different", "unconfirmed"};
  return kNames.at(static_cast<size_t>(order));
}

bool AgreesBeyondChance(const TablePair& pair, size_t column) {
  const Histogram before = CountValues(pair.original, column);
  const Histogram after = CountValues(pair.released, column);
  const auto rows = static_cast<double>(pair.original.rows());
  double chance = 0;
  for (size_t v = 0; v < before.size(); ++v) chance += before[v] / rows * after[v] / rows;
  const double excess =
      Agreement(pair.original.columns[column], pair.released.columns[column]) - chance;
  return excess > 4 * std::sqrt(chance * (1 - chance) / rows) + 2 / rows;
}

RowOrder AlignRows(TablePair& pair, std::optional<bool> shuffled, std::vector<std::string>& notes) {
  if (pair.original.rows() != pair.released.rows()) {
    notes.emplace_back("The numbers of rows differ, so nothing is compared row by row.");
    return RowOrder::kDifferent;
  }
  std::vector<size_t> copied;
  bool moved = false;
  bool agrees = false;
  for (size_t c = 0; c < pair.columns.size(); ++c) {
    agrees = agrees || AgreesBeyondChance(pair, c);
    if (!pair.columns[c].copied) continue;
    copied.push_back(c);
    moved |= !pair.columns[c].is_protected && pair.original.columns[c] != pair.released.columns[c];
  }
  if (const auto rows = copied.empty() ? std::vector<uint32_t>() : RowsByKey(pair, copied);
      !rows.empty()) {
    if (std::ranges::is_sorted(rows)) return RowOrder::kSame;
    Reorder(rows, pair.released);
    notes.emplace_back("The kept columns tell every row apart, so rows were paired by them.");
    return RowOrder::kPaired;
  }
  if (!moved && !shuffled.value_or(!agrees)) return RowOrder::kSame;
  const bool different = moved || shuffled.has_value();
  notes.push_back(fmt::format(
      "{}, and no kept key tells whose row is whose. So `unchanged` and the figures on people's "
      "own rows do not apply, and are left out. To measure them, evaluate a private release that "
      "keeps an id.",
      different ? "The release is shuffled"
                : "Row by row the tables agree no more than by chance, as after a shuffle"));
  return different ? RowOrder::kDifferent : RowOrder::kUnconfirmed;
}

}  // namespace twofold

#include "inspect/traps/trap_signs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/text.h"
#include "base/text_index.h"
#include "steps/domains/hints.h"

namespace twofold {
namespace {

/// Fewer rows than this say nothing of a cell or a code.
constexpr size_t kFewestRows = 5;

/// The chance that two rows drawn at random differ.
double ChanceToDiffer(const std::vector<uint64_t>& counts) {
  double total = 0;
  double equal = 0;
  for (const uint64_t count : counts) {
    total += static_cast<double>(count);
    equal += static_cast<double>(count) * (static_cast<double>(count) - 1);
  }
  return total < 2 ? 0 : 1 - equal / (total * (total - 1));
}

/// Whether `seen` is at most `share` of `expected`, and three standard deviations below it.
bool FarBelow(double seen, double expected, double share) {
  return seen <= share * expected && expected - seen > 3 * std::sqrt(expected);
}

}  // namespace

void Neighbours::Add(std::span<const Code> codes) {
  for (const Code code : codes) ++counts_[code];
  for (size_t i = 1; i < codes.size(); ++i) changes_ += codes[i] != codes[i - 1] ? 1 : 0;
  pairs_ += codes.size() - 1;
}

bool Neighbours::grouped() const {
  return FarBelow(static_cast<double>(changes_),
                  static_cast<double>(pairs_) * ChanceToDiffer(counts_), 0.5);
}

CellSign SignOf(std::string_view cell, const Notation& notation) {
  CellSign sign{.hash = HashText(cell) | 1};
  if (const auto number = ParseNumber(cell, notation.decimal)) {
    sign.size = number->value();
  } else if (const auto date = ParseDate(cell, notation.date_order)) {
    sign.size = static_cast<double>(*date);
  } else {
    sign.like_id = IsEmailAddress(cell) || (std::ranges::count_if(cell, IsDigit) >= 4 &&
                                            cell.find_first_of(" .:") == std::string_view::npos);
  }
  return sign;
}

std::vector<std::pair<uint32_t, uint32_t>> AlikePairs(const std::vector<CellSign>& cells) {
  std::vector<uint32_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return cells[a] < cells[b]; });
  std::vector<std::pair<uint32_t, uint32_t>> equal;
  std::vector<std::pair<uint32_t, uint32_t>> near;
  for (size_t i = 1; i < order.size(); ++i) {
    const CellSign& a = cells[order[i - 1]];
    const CellSign& b = cells[order[i]];
    if (a.hash == b.hash) equal.emplace_back(order[i - 1], order[i]);
    if (a.hash == b.hash || (a.size && b.size)) near.emplace_back(order[i - 1], order[i]);
  }
  if (2 * equal.size() >= cells.size()) return equal;
  if (2 * near.size() < cells.size()) near.clear();
  return near;
}

bool Determines(const std::vector<std::pair<uint32_t, uint32_t>>& alike,
                const std::vector<Code>& codes) {
  std::vector<uint64_t> counts;
  double differ = 0;
  for (const auto& [a, b] : alike) {
    counts.resize(std::max<size_t>(counts.size(), codes[b] + 1));
    ++counts[codes[b]];
    differ += codes[a] != codes[b] ? 1 : 0;
  }
  return FarBelow(differ, static_cast<double>(alike.size()) * ChanceToDiffer(counts), 0.1);
}

std::vector<std::vector<uint32_t>> CommonCells(const std::vector<CellSign>& cells) {
  std::unordered_map<uint64_t, std::vector<uint32_t>> rows;
  for (uint32_t row = 0; row < cells.size(); ++row) rows[cells[row].hash].push_back(row);
  // In a large sample, a few rows with one cell are often one household, alike in much else.
  const size_t fewest = std::max(kFewestRows, cells.size() / 600);
  std::vector<std::vector<uint32_t>> groups;
  for (auto& [hash, group] : rows) {
    if (group.size() >= fewest && group.size() < cells.size()) groups.push_back(std::move(group));
  }
  return groups;
}

bool SomeGroupTells(const std::vector<std::vector<uint32_t>>& groups,
                    const std::vector<Code>& codes) {
  // A code is typical of a group if it is this many times as frequent inside as outside.
  constexpr size_t kTypical = 10;
  constexpr double kNearlyAll = 0.95;
  constexpr double kChance = 1e-9;
  if (groups.empty()) return false;
  std::vector<size_t> everywhere(std::ranges::max(codes) + 1);
  for (const Code code : codes) ++everywhere[code];
  std::vector<size_t> inside(everywhere.size());
  for (const std::vector<uint32_t>& group : groups) {
    for (const uint32_t row : group) ++inside[codes[row]];
    const size_t others = codes.size() - group.size();
    double told = 0;
    double share = 0;
    for (const uint32_t row : group) {
      const size_t count = std::exchange(inside[codes[row]], 0);
      const size_t all = everywhere[codes[row]];
      if (count < kFewestRows || count * others < kTypical * (all - count) * group.size()) continue;
      told += static_cast<double>(count);
      share += static_cast<double>(all) / static_cast<double>(codes.size());
    }
    if (told >= kNearlyAll * static_cast<double>(group.size()) && std::pow(share, told) < kChance)
      return true;
  }
  return false;
}

}  // namespace twofold

#include "inspect/evaluate/copies.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "inspect/evaluate/figures.h"

namespace twofold {
namespace {

/// A release is close to a copy if it goes this far from chance to one: in cells that are in their
/// places, and in people to whom it holds a nearer row than any other person is.
constexpr double kCopiedCells = 0.8;
constexpr double kCopiedPeople = 0.5;

std::optional<std::string> InPlace(const CodedTable& original, const CodedTable& released,
                                   const Group& columns) {
  const auto rows = static_cast<double>(original.rows());
  const auto count = static_cast<double>(columns.size());
  double equal = 0;
  double chance = 0;
  bool same = true;
  for (const size_t c : columns) {
    same &= original.columns[c] == released.columns[c];
    equal += Agreement(original.columns[c], released.columns[c]) / count;
    const Histogram before = CountValues(original, c);
    const Histogram after = CountValues(released, c);
    for (size_t v = 0; v < before.size(); ++v) chance += before[v] / rows * after[v] / rows / count;
  }
  if (same) return "is the original, row for row";
  if (equal - chance < kCopiedCells * (1 - chance)) return std::nullopt;
  return fmt::format(
      "is close to the original row for row: {:.1f}% of the protected cells are equal",
      std::floor(1000 * equal) / 10);
}

bool HaveSameRows(const CodedTable& original, const CodedTable& released, const Group& columns) {
  Cells cells;
  cells.Assign(std::array{&original, &released}, columns);
  return cells.Count(0) == cells.Count(1);
}

/// So many rows, evenly spaced among `rows`.
std::vector<uint32_t> Spaced(size_t count, size_t rows) {
  std::vector<uint32_t> spaced(count);
  for (size_t i = 0; i < count; ++i) spaced[i] = static_cast<uint32_t>(i * rows / count);
  return spaced;
}

/// The `columns` of so many rows.
std::vector<CodedColumn> Thinned(const CodedTable& table, const Group& columns, size_t rows) {
  const std::vector<uint32_t> taken = Spaced(rows, table.rows());
  std::vector<CodedColumn> thinned;
  thinned.reserve(columns.size());
  for (const size_t c : columns) thinned.push_back(table.columns[c].Gather(taken));
  return thinned;
}

/// In a table of other people, a person's nearest row is as often further than their nearest
/// neighbour in the original as it is nearer. In a copy it is nearer, unless they have a twin.
std::optional<std::string> InAnotherOrder(const CodedTable& original, const CodedTable& released,
                                          const Group& columns, Monitor& monitor) {
  constexpr size_t kComparedCells = 500'000'000;
  const size_t rows = std::min(original.rows(), released.rows());
  const size_t count = std::clamp<size_t>(kComparedCells / (rows * columns.size()), 60, 1000);
  const std::vector<uint32_t> people = Spaced(std::min(count, rows), rows);
  const std::vector<CodedColumn> before = Thinned(original, columns, rows);
  const auto poll = [&monitor] { monitor.Progress("looking for copied rows", 0, 0); };
  const std::vector<uint16_t> to_others = NearestRows(before, people, before, poll);
  const std::vector<uint16_t> to_release =
      NearestRows(before, people, Thinned(released, columns, rows), poll);
  double nearer = 0;
  double further = 0;
  double distinct = 0;
  for (size_t p = 0; p < people.size(); ++p) {
    nearer += to_release[p] < to_others[p];
    further += to_release[p] > to_others[p];
    distinct += to_others[p] > 0;
  }
  // Of a longer table, only this part of the rows can be in the other.
  const double shared =
      static_cast<double>(rows) / static_cast<double>(std::max(original.rows(), released.rows()));
  if (nearer - further <=
      std::max(kCopiedPeople * shared * distinct, 4 * std::sqrt(nearer + further)))
    return std::nullopt;
  return fmt::format(
      "is close to the original row for row, in another order: for {:.0f}% of the people without a "
      "twin, it has a row that is more like them than any other person is",
      100 * nearer / distinct);
}

}  // namespace

std::optional<std::string> DescribeCopying(const CodedTable& original, const CodedTable& released,
                                           const std::vector<bool>& is_protected, bool vouched,
                                           Monitor& monitor) {
  Group columns;
  for (size_t c = 0; c < is_protected.size(); ++c) {
    const auto occurs = [](uint32_t count) { return count > 0; };
    if (is_protected[c] && std::ranges::count_if(CountValues(original, c), occurs) > 1)
      columns.push_back(c);
  }
  if (columns.empty() || released.rows() == 0) return std::nullopt;
  if (original.rows() == released.rows()) {
    if (auto found = InPlace(original, released, columns)) return found;
    if (!vouched && HaveSameRows(original, released, columns))
      return "has the original's rows, in another order";
  }
  return InAnotherOrder(original, released, columns, monitor);
}

}  // namespace twofold

#include "schema/linked/step.h"

#include <algorithm>
#include <cmath>

namespace twofold {
namespace {

/// A category with more values has too few rows in each two of them.
constexpr size_t kMostWholeValues = 32;
/// A number with more bins is compared by their difference.
constexpr size_t kMostWholeBins = 5;
constexpr size_t kMostPlaces = 6;
constexpr size_t kMostStepCells = 2048;

// The claims on the budget, chosen with `bench/linked.py`. What the first row is to the others
// counts for more where the schema says who it is.
constexpr double kPreviousWorth = 4;
constexpr double kFirstWorthByRole = 5;
constexpr double kFirstWorth = 0.7;
constexpr double kPlaceWorth = 0.5;

}  // namespace

size_t Step::cells_of_role() const {
  if (kind == Kind::kPlace) return places * codes;
  if (coding == Cells::kWhole) return codes * codes;
  // Codes that are not in order are set against each other, and against all that are.
  const size_t others = codes - ordered + 1;
  return coding == Cells::kSame ? 2 : 2 * ordered - 1 + others * others - 1;
}

size_t Step::CellOfFirst(size_t value) const {
  return kind == Kind::kPlace || first_cells() > 0 ? value : none();
}

size_t Step::CellOf(size_t role, size_t other, size_t value) const {
  if (kind == Kind::kPlace) return std::min(other, places - 1) * codes + value;
  const size_t start = first_cells() + (roles > 1 ? role : 0) * cells_of_role();
  if (coding == Cells::kWhole) return start + other * codes + value;
  if (coding == Cells::kSame) return start + (other == value ? 1 : 0);
  if (other < ordered && value < ordered) return start + ordered - 1 + value - other;
  const auto apart = [&](size_t code) { return code < ordered ? 0 : code - ordered + 1; };
  return start + 2 * ordered - 2 + apart(other) * (codes - ordered + 1) + apart(value);
}

std::vector<Step> StepsOf(const PrivateTable& table, const Column& column, std::optional<size_t> c,
                          Trust trust) {
  if (table.max_rows() == 1 || column.size() == 1) return {};
  const bool orders = c && c == table.order_by;
  Step step{.codes = column.size(),
            .ordered = column.binned() ? column.bin_count()
                       : orders        ? column.present()
                                       : 0};
  const bool by_gaps =
      step.ordered > kMostWholeBins && step.codes - step.ordered < kMostWholeValues;
  step.dense =
      step.codes <= kMostWholeValues ||
      (step.codes <= kMostOrderedCodes && (by_gaps || orders || !table.schema.row_rules.empty()));
  step.coding = by_gaps && step.dense            ? Step::Cells::kGaps
                : step.codes <= kMostWholeValues ? Step::Cells::kWhole
                                                 : Step::Cells::kSame;
  const double root = std::cbrt(static_cast<double>(step.cells_of_role()));
  if (const std::optional<size_t> role = table.role(); role && role != c) {
    const size_t roles = table.schema.columns[*role].size();
    const size_t grid = step.dense ? step.codes * step.codes : step.codes;
    if (roles * step.cells_of_role() <= kMostStepCells &&
        roles * grid <= kMostOrderedCodes * kMostOrderedCodes)
      step.roles = roles;
  }

  std::vector<Step> steps;
  // Where nobody is trusted, each step takes people from the other tables, so few are worth it.
  const bool curated = trust == Trust::kCurator;
  // With `order_by`, that column tells the place.
  if (curated && !table.order_by && step.codes <= kMostWholeValues) {
    Step& place = steps.emplace_back(Step{Step::Kind::kPlace, Step::Cells::kWhole, step.codes});
    place.places = std::min(table.max_rows(), kMostPlaces);
    place.worth = kPlaceWorth * std::cbrt(static_cast<double>(place.cells_of_role()));
  }
  if ((curated || step.roles > 1) && table.max_rows() > 2 && step.dense && !orders &&
      (!c || c != table.role())) {
    Step& first = steps.emplace_back(step);
    first.kind = Step::Kind::kFirst;
    first.worth = (step.roles > 1 ? kFirstWorthByRole : kFirstWorth) * root;
  }
  // If every parent has each value of `order_by` once, there is nothing to measure.
  if (!orders || table.min_rows() < OrderedValues(column)) step.worth = kPreviousWorth * root;
  steps.push_back(step);
  return steps;
}

}  // namespace twofold

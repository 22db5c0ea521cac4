#include "steps/restore/balance.h"

#include <algorithm>
#include <span>

namespace twofold {
namespace {

/// A larger table has too few people in each cell to be balanced.
constexpr size_t kMostBalancedCells = 16'384;
/// The most that a draw leans toward one debt.
constexpr float kMostLeanOfOne = 0.5F;

}  // namespace

std::vector<Balance> TablesToBalance(const FittedModel& model, size_t most) {
  const Schema& schema = model.plan->schema;
  std::vector<std::vector<const MeasuredTable*>> measured(schema.columns.size());
  for (const MeasuredTable& table : model.measured) {
    for (const size_t c : table.columns) measured[c].push_back(&table);
  }
  std::vector<size_t> earlier;
  std::vector<bool> is_earlier(schema.columns.size());
  const auto pass = [&](size_t c) {
    is_earlier[c] = true;
    if (schema.columns[c].size() > 1) earlier.push_back(c);
  };
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (schema.columns[c].coded() && !schema.columns[c].is_protected()) pass(c);
  }
  std::vector<Balance> all;
  for (const Regression& regression : model.regressions) {
    std::vector<TermContext> contexts;
    const size_t padded = Padded(schema.columns[regression.column].size());
    const auto add = [&](TermContext context) {
      std::ranges::sort(context);
      if (contexts.size() < most && std::ranges::count(contexts, context) == 0 &&
          Measurement{context}.Cells(schema) * padded <= kMostBalancedCells) {
        contexts.push_back(std::move(context));
      }
    };
    add({});
    for (const MeasuredTable* table : measured[regression.column]) {
      TermContext context = table->columns;
      std::erase(context, regression.column);
      if (std::ranges::all_of(context, [&](size_t c) { return is_earlier[c]; })) add(context);
    }
    const std::span<const size_t> near = std::span(earlier).last(std::min(earlier.size(), most));
    for (size_t j = near.size(); j-- > 0;) add({near[j]});
    for (size_t j = near.size(); j-- > 0 && contexts.size() < most;) {
      for (size_t i = j; i-- > 0;) add({near[i], near[j]});
    }
    const bool all_pairs =
        std::ranges::count(contexts, 1U, &TermContext::size) == std::ssize(earlier);
    const float lean = all_pairs ? kStrongLean : kWeakLean;
    const auto count = static_cast<float>(std::max<size_t>(contexts.size(), 1));
    all.push_back(
        {Grids(schema, regression.column, contexts), std::min(lean / count, kMostLeanOfOne)});
    pass(regression.column);
  }
  return all;
}

}  // namespace twofold

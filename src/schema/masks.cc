#include "schema/masks.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "schema/code_sets.h"

namespace twofold {
namespace {

// These bound the search, and the masks that each row is tested against.
constexpr size_t kMostSearchSteps = 2'000'000;
constexpr size_t kMostFoundMasks = 4096;

/// Whether `wide` holds for every row that `narrow` holds for.
bool HoldsWherever(const std::vector<ColumnCodes>& wide, const std::vector<ColumnCodes>& narrow) {
  return std::ranges::all_of(wide, [&](const ColumnCodes& term) {
    const auto found = std::ranges::find(narrow, term.column, &ColumnCodes::column);
    return found != narrow.end() && std::ranges::includes(term.codes, found->codes);
  });
}

}  // namespace

std::vector<size_t> DrawOrder(const Schema& schema) {
  std::vector<size_t> waiting(schema.columns.size());
  std::iota(waiting.rbegin(), waiting.rend(), 0);
  std::ranges::stable_sort(waiting, {}, [&](size_t c) { return schema.columns[c].size(); });
  std::vector<size_t> order;
  // A column is met twice: to put what it rests on above it, and when those are done.
  std::vector<int> met(schema.columns.size());
  while (!waiting.empty()) {
    const size_t c = waiting.back();
    const Column& column = schema.columns[c];
    if (++met[c] > 1) {
      waiting.pop_back();
      if (met[c] == 2 && column.is_protected()) order.push_back(c);
      continue;
    }
    if (column.since && met[*column.since] == 0) waiting.push_back(*column.since);
    for (const ColumnCodes& term : column.applies_if) {
      if (met[term.column] == 0) waiting.push_back(term.column);
    }
  }
  return order;
}

struct Masks::Search {
  size_t column = 0;
  size_t steps = 0;
  size_t found = 0;
};

Masks::Masks(const Schema& schema, std::span<const size_t> order)
    : ranks_(schema.columns.size()), masks_(schema.columns.size()) {
  if (schema.forbid.empty()) return;
  std::vector<bool> is_drawn(schema.columns.size());
  for (const size_t c : order) is_drawn[c] = true;
  std::vector<size_t> all;
  const auto add_others = [&](bool is_protected) {
    for (size_t c = 0; c < schema.columns.size(); ++c) {
      if (!is_drawn[c] && schema.columns[c].is_protected() == is_protected) all.push_back(c);
    }
  };
  add_others(/*is_protected=*/false);
  all.insert(all.end(), order.begin(), order.end());
  add_others(/*is_protected=*/true);
  for (size_t rank = 0; rank < all.size(); ++rank) ranks_[all[rank]] = rank;
  for (size_t r = 0; r < schema.forbid.size(); ++r) {
    std::vector<ColumnCodes> terms;
    for (const ColumnCodes& term : schema.forbid[r].terms) Narrow(terms, term);
    Add(std::move(terms), {r});
  }
  Search search;
  for (size_t rank = all.size(); rank-- > 0 && !contradiction_;) {
    search.column = all[rank];
    if (masks_[search.column].empty()) continue;
    Cover(search, OtherCodes({}, schema.columns[search.column].size()), {});
  }
}

void Masks::Add(std::vector<ColumnCodes> terms, std::vector<size_t> rules) {
  const auto last = std::ranges::max_element(
      terms, {}, [&](const ColumnCodes& term) { return ranks_[term.column]; });
  ColumnCodes own = std::move(*last);
  terms.erase(last);
  masks_[own.column].push_back({std::move(terms), std::move(own.codes), std::move(rules)});
}

void Masks::Cover(Search& search, const std::vector<Code>& open, const Mask& so_far) {
  if (open.empty() && so_far.conditions.empty()) {
    contradiction_ = {search.column, so_far.rules};
  } else if (open.empty()) {
    for (const ColumnCodes& term : so_far.conditions) {
      for (const Mask& known : masks_[term.column]) {
        ++search.steps;
        if (std::ranges::includes(known.codes, term.codes) &&
            HoldsWherever(known.conditions, so_far.conditions)) {
          return;
        }
      }
    }
    ++search.found;
    Add(so_far.conditions, so_far.rules);
  }
  // Some mask must forbid the first open code. New masks go to earlier columns, not to this list.
  for (const Mask& mask : masks_[search.column]) {
    if (open.empty() || contradiction_ || search.found >= kMostFoundMasks) return;
    if (!std::ranges::binary_search(mask.codes, open[0])) continue;
    if (++search.steps > kMostSearchSteps) return;
    Mask both{.conditions = so_far.conditions};
    const auto narrow = [&](const ColumnCodes& term) { return Narrow(both.conditions, term); };
    if (!std::ranges::all_of(mask.conditions, narrow)) continue;
    std::ranges::set_union(so_far.rules, mask.rules, std::back_inserter(both.rules));
    std::vector<Code> left;
    std::ranges::set_difference(open, mask.codes, std::back_inserter(left));
    Cover(search, left, both);
  }
}

void FailDeadEnd(const Schema& schema, size_t column) {
  FailInput(In(schema.source),
            "the [[forbid]] rules cannot be met: they leave no value of column {} for a row, given "
            "its kept cells if it has any.\nRemove a rule, or make it narrower.",
            Named(schema.columns[column].name));
}

}  // namespace twofold

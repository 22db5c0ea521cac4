#include "steps/restore/rules.h"

#include <map>
#include <numeric>

#include "base/fail.h"

namespace twofold {

constexpr size_t kMaxSearchSteps = 200'000;

struct Rules::Search {
  std::span<Code> row;
  const Weigh& weigh;
  RandomStream& random;
  std::vector<size_t> order;
  /// Columns whose values are still to be drawn.
  std::vector<bool> open;
  size_t steps = 0;
};

Rules::Rules(const Schema& schema) : schema_(schema), kinds_(schema.columns.size()) {
  for (const ForbidRule& rule : schema.forbid) {
    auto& terms = matches_.emplace_back();
    for (const auto& [column, codes] : rule.terms) {
      std::vector<uint8_t>& match = terms.emplace_back(schema.columns[column].size());
      for (const Code code : codes) match[code] = 1;
      std::vector<uint32_t>& kinds = kinds_[column];
      if (kinds.empty() && schema.columns[column].is_protected()) columns_.push_back(column);
      kinds.resize(match.size());
      std::map<uint32_t, uint32_t> split;
      for (size_t v = 0; v < kinds.size(); ++v) {
        kinds[v] = split.try_emplace(kinds[v] * 2 + match[v], split.size()).first->second;
      }
    }
  }
}

bool Rules::Allow(std::span<const Code> row) const {
  for (size_t r = 0; r < matches_.size(); ++r) {
    const std::vector<ForbidRule::Term>& terms = schema_.forbid[r].terms;
    uint8_t broken = 1;
    for (size_t t = 0; t < terms.size(); ++t) broken &= matches_[r][t][row[terms[t].column]];
    if (broken != 0) return false;
  }
  return true;
}

void Rules::Repair(std::span<Code> row, const Weigh& weigh, RandomStream& random) const {
  Search search{row, weigh, random, columns_, std::vector<bool>(row.size())};
  // In a random order, so that it is not always the same column that gives way.
  random.Shuffle(std::span(search.order));
  for (const size_t column : columns_) search.open[column] = true;
  if (Complete(search, 0)) return;
  FailInput("{}: the [[forbid]] rules cannot be met: {}.\nRemove a rule, or make it narrower.",
            schema_.source,
            search.steps > kMaxSearchSteps
                ? "no allowed row was found in a long search"
                : "they leave no allowed values for a row, given its kept cells if it has any");
}

bool Rules::Complete(Search& search, size_t depth) const {
  if (++search.steps > kMaxSearchSteps) return false;
  for (size_t r = 0; r < matches_.size(); ++r) {
    const std::vector<ForbidRule::Term>& terms = schema_.forbid[r].terms;
    bool broken = true;
    for (size_t t = 0; t < terms.size(); ++t) {
      broken &= !search.open[terms[t].column] && matches_[r][t][search.row[terms[t].column]] != 0;
    }
    if (broken) return false;
  }
  if (depth == search.order.size()) return true;

  const size_t column = search.order[depth];
  std::vector<double> weights = search.weigh(column);
  search.open[column] = false;
  while (search.steps <= kMaxSearchSteps) {
    double point = search.random.Uniform() * std::accumulate(weights.begin(), weights.end(), 0.0);
    size_t drawn = weights.size();
    for (size_t v = 0; v < weights.size() && point >= 0; ++v) {
      if (weights[v] > 0) drawn = v;
      point -= weights[v];
    }
    if (drawn == weights.size()) break;
    search.row[column] = static_cast<Code>(drawn);
    if (Complete(search, depth + 1)) return true;
    for (size_t v = 0; v < weights.size(); ++v) {
      if (kinds_[column][v] == kinds_[column][drawn]) weights[v] = 0;
    }
  }
  search.open[column] = true;
  return false;
}

}  // namespace twofold

#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "schema/code_sets.h"
#include "schema/masks.h"
#include "schema/structure.h"

namespace twofold {
namespace {

/// The codes that each column can still have.
using OpenCodes = std::vector<std::vector<Code>>;

/// Unit propagation: a rule whose other terms surely hold rules out its last one. Returns a column
/// that is left without a code, if there is one.
std::optional<size_t> Propagate(const Schema& schema, OpenCodes& open) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const ForbidRule& rule : schema.forbid) {
      const auto in_doubt = [&](const ColumnCodes& term) {
        return !std::ranges::includes(term.codes, open[term.column]);
      };
      const auto doubts = std::ranges::count_if(rule.terms, in_doubt);
      if (doubts == 0) return rule.terms.back().column;
      if (doubts > 1) continue;
      const ColumnCodes& last = *std::ranges::find_if(rule.terms, in_doubt);
      changed |= std::erase_if(open[last.column], [&](Code code) {
                   return std::ranges::binary_search(last.codes, code);
                 }) > 0;
    }
  }
  return std::nullopt;
}

/// A column that plain comparisons would put below itself, by the Bellman-Ford algorithm.
std::optional<size_t> BelowItself(const Schema& schema) {
  std::vector<size_t> heights(schema.columns.size());
  std::optional<size_t> raised;
  for (size_t round = 0; round <= schema.comparing.size() && (round == 0 || raised); ++round) {
    raised.reset();
    for (const ComparingRule& rule : schema.comparing) {
      if (!rule.terms.empty() || rule.comparisons.size() != 1) continue;
      const auto [left, right, below] = rule.comparisons[0];
      const size_t upper = below ? left : right;
      const size_t least = below ? heights[right] : heights[left] + 1;
      if (heights[upper] >= least) continue;
      heights[upper] = least;
      raised = upper;
    }
  }
  return raised;
}

/// A rule that was written is named by its number and its columns, and any other by its source.
std::string NameRule(const Schema& schema, size_t r) {
  const ForbidRule& rule = schema.forbid[r];
  std::vector<std::string> names;
  names.reserve(rule.terms.size());
  for (const ColumnCodes& term : rule.terms)
    names.push_back(Quoted(schema.columns[term.column].name));
  if (!rule.implied) {
    // Rules that compare are listed apart, so beside them the numbers would be wrong.
    const std::string number = schema.comparing.empty() ? fmt::format(" {}", r + 1) : "";
    return fmt::format("[[forbid]] rule{} on {}", number, fmt::join(names, " and "));
  }
  const auto named = [&](const ColumnCodes& term) {
    return std::ranges::count(rule.terms, term.column, &ColumnCodes::column) > 0;
  };
  for (size_t t = 0; t < names.size(); ++t) {
    const Column& column = schema.columns[rule.terms[t].column];
    if (std::ranges::any_of(column.applies_if, named)) return "the `applies_if` of " + names[t];
    if (column.since && named({*column.since})) return "the `since` of " + names[t];
  }
  return fmt::format("the comparison of {}", fmt::join(names, " and "));
}

std::string NameRules(const Schema& schema, const std::vector<size_t>& rules) {
  std::vector<std::string> names;
  for (const size_t r : rules) {
    std::string name = NameRule(schema, r);
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  return fmt::to_string(fmt::join(names, "; "));
}

}  // namespace

std::optional<std::string> FindContradiction(const Schema& schema) {
  constexpr std::string_view kAdvice = "Remove a rule or an `applies_if`, or make it narrower.";
  if (const std::optional<size_t> c = BelowItself(schema)) {
    return fmt::format(
        "the comparisons contradict each other: they leave no number for column {}.\nRemove one, "
        "or turn it round.",
        Quoted(schema.columns[*c].name));
  }
  if (const auto found = Masks(schema, DrawOrder(schema)).contradiction()) {
    return fmt::format(
        "the rules contradict each other: they leave no value for column {}. They are {}.\n{}",
        Quoted(schema.columns[found->column].name), NameRules(schema, found->rules), kAdvice);
  }
  OpenCodes open;
  for (const Column& column : schema.columns) open.push_back(OtherCodes({}, column.size()));
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!column.coded() || column.applies_if.empty()) continue;
    OpenCodes given = open;
    std::erase(given[c], column.present());
    if (!given[c].empty() && !Propagate(schema, given)) continue;
    return fmt::format(
        "column {} can never have a value: the rules contradict its `applies_if`.\n{}",
        Quoted(column.name), kAdvice);
  }
  return std::nullopt;
}

}  // namespace twofold

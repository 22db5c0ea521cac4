#include "schema/structure.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "schema/timestamps.h"

namespace twofold {
namespace {

/// Why `what` cannot rest on the released cells of `column`, if it cannot.
std::optional<std::string> Unusable(const Column& column, bool needs_codes, std::string_view what,
                                    std::string_view remedy) {
  if (column.role == Role::kDrop) {
    return fmt::format("{} names the dropped column {}.\n{}", what, Quoted(column.name), remedy);
  }
  if (column.coded() || (!needs_codes && column.binned() && !column.open)) return std::nullopt;
  return fmt::format("{} names the {} column {}, which has no `values` or `bins`.\nAdd them.", what,
                     column.open ? "protected" : "kept", Quoted(column.name));
}

std::optional<std::string> ColumnProblem(const Column& column, const Schema& schema) {
  const auto check = [&](size_t c, bool needs_codes, std::string_view key) {
    return Unusable(schema.columns[c], needs_codes,
                    fmt::format("the `{}` of column {}", key, Quoted(column.name)),
                    "Publish that column, or drop this one too.");
  };
  if (column.derived) return check(column.derived->from, true, "from");
  if (!column.coded()) return std::nullopt;
  for (const ColumnCodes& term : column.applies_if) {
    if (auto problem = check(term.column, true, "applies_if")) return problem;
  }
  return column.since ? check(*column.since, false, "since") : std::nullopt;
}

bool Names(const std::vector<ColumnCodes>& terms, size_t c) {
  return std::ranges::count(terms, c, &ColumnCodes::column) > 0;
}

std::optional<std::string> TotalsProblem(const Schema& schema) {
  const std::optional<size_t> weight = schema.weight();
  if (!weight || !schema.columns[*weight].is_protected()) {
    return "[totals] needs a protected column with `weight = true`, whose released cells are "
           "raked.\nAdd one, or remove [totals].";
  }
  const size_t w = *weight;
  bool named = NeedsNumber(schema, w) || std::ranges::count(schema.totals, w, &Totals::column) > 0;
  for (const ForbidRule& rule : schema.forbid) named |= !rule.implied && Names(rule.terms, w);
  for (const ComparingRule& rule : schema.comparing) named |= Names(rule.terms, w);
  for (const Column& column : schema.columns) {
    named |= Names(column.applies_if, w) || (column.derived && column.derived->from == w);
  }
  if (named) {
    return fmt::format(
        "raking to [totals] changes column {}, so no rule, total or other column may rest on "
        "it.\nRemove that, or remove [totals].",
        Quoted(schema.columns[w].name));
  }
  for (const Totals& totals : schema.totals) {
    const Column& column = schema.columns[totals.column];
    if (column.derived) continue;
    if (auto problem = Unusable(column, true, "[totals]", "Remove its totals.")) return problem;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> RuleProblem(const ComparingRule& rule, const Schema& schema) {
  std::vector<std::pair<size_t, bool>> named;
  named.reserve(rule.terms.size() + 2 * rule.comparisons.size());
  for (const ColumnCodes& term : rule.terms) named.emplace_back(term.column, true);
  for (const ColumnBound& bound : rule.comparisons) {
    named.insert(named.end(), {{bound.left, false}, {bound.right, false}});
  }
  bool protects = false;
  for (const auto& [c, needs_codes] : named) {
    const Column& column = schema.columns[c];
    if (auto problem = Unusable(column, needs_codes, "a [[forbid]] rule", "Remove the rule."))
      return problem;
    protects |= column.is_protected();
  }
  if (protects) return std::nullopt;
  return "a [[forbid]] rule names no protected column, and kept cells are never changed.\n"
         "Remove the rule.";
}

void SetRole(std::optional<Role> role, Column& column) {
  column.role = role.value_or(column.role);
  if (role) column.derived.reset();
  column.open &= column.is_protected();
}

bool NeedsNumber(const Schema& schema, size_t c) {
  for (const ComparingRule& rule : schema.comparing) {
    for (const ColumnBound& bound : rule.comparisons) {
      if (bound.left == c || bound.right == c) return true;
    }
  }
  return std::ranges::any_of(schema.columns, [c](const Column& other) { return other.since == c; });
}

std::optional<std::string> ResolveStructure(Schema& schema) {
  AddTimesOfDay(schema);
  for (Column& column : schema.columns) {
    if (!column.since || column.is_protected()) continue;
    // Its cells are published as they are, or not at all, and the bins are not of those.
    column.since.reset();
    column.bins.clear();
    column.bands.clear();
    column.missing.insert(column.missing.end(), column.special.begin(), column.special.end());
    column.special.clear();
    column.round_to = 1;
    column.other.reset();
    column.missing_as_other = false;
  }
  for (const ForbidRule& rule : schema.forbid) {
    if (auto problem = rule.implied ? std::nullopt : RuleProblem({rule.terms}, schema))
      return problem;
  }
  for (const ComparingRule& rule : schema.comparing) {
    if (auto problem = RuleProblem(rule, schema)) return problem;
  }
  for (const Column& column : schema.columns) {
    if (auto problem = ColumnProblem(column, schema)) return problem;
  }
  if (auto problem = schema.totals.empty() ? std::nullopt : TotalsProblem(schema)) return problem;
  StateImpliedRules(schema);
  const bool only_lists =
      schema.comparing.empty() && std::ranges::none_of(schema.forbid, &ForbidRule::implied);
  return schema.format == 1 && only_lists ? std::nullopt : FindContradiction(schema);
}

}  // namespace twofold

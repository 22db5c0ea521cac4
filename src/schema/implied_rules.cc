#include <algorithm>
#include <map>

#include "schema/code_sets.h"
#include "schema/structure.h"

namespace twofold {
namespace {

/// Beyond this, a comparison is met only when the numbers are drawn.
constexpr size_t kMostComparedBins = size_t{1} << 16;

/// Forbids `terms` together with `more`, unless that cannot hold or involves kept cells alone.
void Imply(std::vector<ColumnCodes> terms, const std::vector<ColumnCodes>& more, Schema& schema) {
  for (const ColumnCodes& term : more) {
    if (!Narrow(terms, term)) return;
  }
  const auto protects = [&](const ColumnCodes& term) {
    return schema.columns[term.column].is_protected();
  };
  if (std::ranges::any_of(terms, protects) &&
      std::ranges::count(schema.forbid, terms, &ForbidRule::terms) == 0) {
    schema.forbid.push_back({std::move(terms), /*implied=*/true});
  }
}

void ImplySkipPattern(size_t c, Schema& schema) {
  const Column& column = schema.columns[c];
  std::vector<ColumnCodes> conditions = column.applies_if;
  if (column.since && schema.columns[*column.since].coded()) {
    Narrow(conditions, {*column.since, OtherCodes({}, schema.columns[*column.since].bin_count())});
  }
  const ColumnCodes present{c, OtherCodes({}, column.present())};
  for (const auto& [other, codes] : conditions) {
    Imply({}, {{other, OtherCodes(codes, schema.columns[other].size())}, present}, schema);
  }
  if (column.required) Imply(conditions, {{c, {static_cast<Code>(column.present())}}}, schema);
}

/// As SpanOf, but a kept cell may lie beyond the end bins.
std::optional<NumberSpan> ReachOf(const Column& column, size_t code) {
  std::optional<NumberSpan> span = SpanOf(column, code);
  if (!span || column.is_protected() || !column.binned()) return span;
  constexpr double kFar = 1e300;
  if (code == 0) span->least = -kFar;
  if (code + 1 == column.bin_count()) span->most = kFar;
  return span;
}

/// Forbids the pairs of codes in which every two numbers would break the rule.
void ImplyComparison(const ComparingRule& rule, Schema& schema) {
  const auto [l, r, below] = rule.comparisons[0];
  const Column& left = schema.columns[l];
  const Column& right = schema.columns[r];
  if (left.since || right.since || left.size() * right.size() > kMostComparedBins) return;
  std::map<std::vector<Code>, std::vector<Code>> lefts_of;
  for (size_t a = 0; a < left.present(); ++a) {
    const std::optional<NumberSpan> x = ReachOf(left, a);
    std::vector<Code> rights;
    for (size_t b = 0; x && b < right.present(); ++b) {
      const std::optional<NumberSpan> y = ReachOf(right, b);
      if (y && (below ? x->most < y->least : x->least >= y->most))
        rights.push_back(static_cast<Code>(b));
    }
    lefts_of[rights].push_back(static_cast<Code>(a));
  }
  for (const auto& [rights, lefts] : lefts_of) Imply(rule.terms, {{l, lefts}, {r, rights}}, schema);
}

}  // namespace

void StateImpliedRules(Schema& schema) {
  std::erase_if(schema.forbid, [](const ForbidRule& rule) { return rule.implied; });
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.coded() && (column.since || !column.applies_if.empty())) ImplySkipPattern(c, schema);
  }
  for (const ComparingRule& rule : schema.comparing) {
    if (rule.comparisons.size() == 1) ImplyComparison(rule, schema);
  }
}

}  // namespace twofold

#include "steps/restore/comparisons.h"

#include <algorithm>
#include <cmath>

#include "schema/code_sets.h"
#include "schema/structure.h"

namespace twofold {
namespace {

// Redraws keep the numbers' distribution. The moves that follow are a random walk from one broken
// rule to the next, as in WalkSAT (Selman, Kautz and Cohen, 1994).
constexpr int kNumberRedraws = 64;
constexpr int kMovesInBins = 64;

bool Matches(const std::vector<ColumnCodes>& terms, const NumberedRows& rows, size_t row) {
  return std::ranges::all_of(terms, [&](const ColumnCodes& term) {
    return std::ranges::binary_search(term.codes, rows.codes.columns[term.column][row]);
  });
}

}  // namespace

ComparisonRules::ComparisonRules(const Schema& schema, const ColumnDraws& draws)
    : schema_(schema), draws_(draws), values_(schema.columns.size()) {
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!NeedsNumber(schema, c)) continue;
    if (draws[c]) drawn_.push_back(c);
    for (size_t code = 0; !column.binned() && code < column.size(); ++code) {
      const std::optional<NumberSpan> span = SpanOf(column, code);
      values_[c].push_back(span ? std::optional(span->least) : std::nullopt);
    }
  }
}

std::optional<double> ComparisonRules::ValueOf(const NumberedRows& rows, size_t c,
                                               size_t row) const {
  if (!values_[c].empty()) return values_[c][rows.codes.columns[c][row]];
  const int64_t units = rows.Published(schema_, c, row);
  return units == kNoNumber ? std::nullopt : std::optional(ValueOfUnits(units, schema_.columns[c]));
}

bool ComparisonRules::Holds(const ColumnBound& bound, const NumberedRows& rows, size_t row) const {
  const std::optional<double> left = ValueOf(rows, bound.left, row);
  const std::optional<double> right = ValueOf(rows, bound.right, row);
  return left && right && (*left < *right) == bound.below;
}

const ComparingRule* ComparisonRules::Broken(const NumberedRows& rows, size_t row) const {
  const auto holds = [&](const ColumnBound& bound) { return Holds(bound, rows, row); };
  for (const ComparingRule& rule : schema_.comparing) {
    if (Matches(rule.terms, rows, row) && std::ranges::all_of(rule.comparisons, holds))
      return &rule;
  }
  return nullptr;
}

bool ComparisonRules::Obey(NumberedRows& rows, size_t row, int steps, RandomStream& random) const {
  for (int step = 0; const ComparingRule* rule = Broken(rows, row); ++step) {
    if (step == steps) return false;
    if (step < kNumberRedraws) {
      Redraw(rows, row, random);
      continue;
    }
    Move(rule->comparisons[random.Below(rule->comparisons.size())],
         step >= kNumberRedraws + kMovesInBins, rows, row, random);
  }
  return true;
}

void ComparisonRules::Redraw(NumberedRows& rows, size_t row, RandomStream& random) const {
  for (const size_t c : drawn_) {
    int64_t& units = rows.units[c][row];
    if (units != kNoNumber) units = draws_[c]->Draw(rows.codes.columns[c][row], random);
  }
}

bool AllowsCodes(const Schema& schema, const NumberedRows& rows, size_t row) {
  return std::ranges::none_of(
      schema.forbid, [&](const ForbidRule& rule) { return Matches(rule.terms, rows, row); });
}

void ComparisonRules::Move(const ColumnBound& bound, bool leave_bin, NumberedRows& rows, size_t row,
                           RandomStream& random) const {
  const bool left = random.Below(2) == 0;
  const size_t c = left ? bound.left : bound.right;
  const Column& column = schema_.columns[c];
  if (!column.is_protected()) return;
  Code& code = rows.codes.columns[c][row];
  const Code old_code = code;
  if (!column.binned()) {
    if (leave_bin) code = static_cast<Code>(random.Below(column.size()));
    if (Holds(bound, rows, row) || !AllowsCodes(schema_, rows, row)) code = old_code;
    return;
  }
  int64_t& units = rows.units[c][row];
  const int64_t old_units = units;
  const bool up = left == bound.below;
  const double other = *ValueOf(rows, left ? bound.right : bound.left, row);
  const double level = std::clamp(other * std::pow(10.0, column.digits), -4e18, 4e18);
  // A number that is just short of the other side, and then the next ones until it is passed.
  int64_t from = std::llround(level) - (rows.Published(schema_, c, row) - units) + (up ? -1 : 1);
  for (int tries = 0; tries < 4 && Holds(bound, rows, row); ++tries) {
    const std::optional<BinDraws::Number> next = draws_[c]->Next(from, up);
    if (!next) break;
    units = next->units;
    code = next->bin;
    from = units + (up ? 1 : -1);
  }
  if (!Holds(bound, rows, row) &&
      (code == old_code || (leave_bin && AllowsCodes(schema_, rows, row))))
    return;
  code = old_code;
  units = old_units;
  // Neither side can pass the other, unless what it is counted from moves too.
  if (leave_bin) Redraw(rows, row, random);
}

}  // namespace twofold

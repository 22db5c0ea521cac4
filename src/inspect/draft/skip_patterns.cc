#include "inspect/draft/skip_patterns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "schema/toml_text.h"
#include "steps/domains/grid.h"

namespace twofold {
namespace {

constexpr size_t kFewestSkipped = 10;
/// In nats: chance gives a pattern once in a million pairs of columns, and one value of it once in
/// twenty.
constexpr double kPatternSurprise = 14;
constexpr double kValueSurprise = 3;

/// How often a column is missing.
struct Absence {
  size_t rows = 0;
  /// That of one more missing row, if the gate had nothing to do with it.
  double surprise = 0;

  [[nodiscard]] bool Shows(size_t skipped, double needed) const {
    return static_cast<double>(skipped) * surprise >= needed;
  }
};

std::optional<SkipPattern> ByValues(const SampledColumn& target, const SampledColumn& gate,
                                    const Absence& absence) {
  const Column& column = *gate.column;
  std::vector<size_t> rows(column.present() + 1);
  std::vector<bool> answered(rows.size());
  for (size_t row = 0; row < gate.codes.size(); ++row) {
    ++rows[gate.codes[row]];
    if (!target.IsMissing(row)) answered[gate.codes[row]] = true;
  }
  if (answered.back()) return std::nullopt;
  size_t unanswered = 0;
  for (size_t code = 0; code < rows.size(); ++code) unanswered += answered[code] ? 0 : rows[code];
  SkipPattern pattern{.complete = unanswered == absence.rows};
  std::vector<std::string> applying;
  for (size_t code = 0; code < column.present(); ++code) {
    if (!answered[code] &&
        (pattern.complete ? rows[code] > 0 : absence.Shows(rows[code], kValueSurprise))) {
      pattern.skipped += rows[code];
    } else {
      applying.push_back(TomlCode(column, static_cast<Code>(code)));
    }
  }
  const auto values = static_cast<double>(column.present() - applying.size());
  if (pattern.skipped < kFewestSkipped ||
      !absence.Shows(pattern.skipped, kPatternSurprise + values * kValueSurprise)) {
    return std::nullopt;
  }
  pattern.skipped += rows.back();
  pattern.condition = fmt::format("[{}]", fmt::join(applying, ", "));
  return pattern;
}

/// One end of the numbers at which a column is answered.
struct Threshold {
  int64_t last = 0;
  size_t answers_at_last = 0;
  size_t rows_beyond = 0;
  /// The nearest number of those rows.
  int64_t beyond = 0;
};

/// The upper end if `sign` is 1, and the lower one if it is -1.
Threshold FindThreshold(const SampledColumn& target, const SampledColumn& gate, int64_t sign) {
  Threshold end{.last = INT64_MIN, .beyond = INT64_MAX};
  for (size_t row = 0; row < gate.units.size(); ++row) {
    if (!target.IsMissing(row)) end.last = std::max(end.last, sign * *gate.units[row]);
  }
  for (size_t row = 0; row < gate.units.size(); ++row) {
    if (!gate.units[row]) continue;
    const int64_t value = sign * *gate.units[row];
    end.answers_at_last += value == end.last && !target.IsMissing(row) ? 1 : 0;
    if (value <= end.last) continue;
    ++end.rows_beyond;
    end.beyond = std::min(end.beyond, value);
  }
  end.last *= sign;
  end.beyond *= sign;
  return end;
}

/// An edge above `low` and up to `high`: one that the column has, or else a round one.
int64_t EdgeBetween(int64_t low, int64_t high, const Column& column) {
  const auto edge = std::ranges::upper_bound(column.bins, low);
  return edge != column.bins.end() && *edge <= high ? *edge
                                                    : RoundestEdge(low + 1, high, column.type);
}

std::optional<SkipPattern> ByRange(const SampledColumn& target, const SampledColumn& gate,
                                   const Absence& absence) {
  const Column& column = *gate.column;
  SkipPattern pattern;
  for (size_t row = 0; row < gate.units.size(); ++row) {
    if (gate.units[row]) continue;
    if (!target.IsMissing(row)) return std::nullopt;
    ++pattern.skipped;
  }
  const Threshold low = FindThreshold(target, gate, -1);
  const Threshold high = FindThreshold(target, gate, 1);
  const bool sharp = pattern.skipped + low.rows_beyond + high.rows_beyond == absence.rows;
  std::vector<std::string> bounds;
  for (const auto& [key, end] : {std::pair("from", low), std::pair("below", high)}) {
    // Answers that merely thin out have no threshold, and the last would be one person's number.
    if (end.rows_beyond < kFewestSkipped || !absence.Shows(end.rows_beyond, kPatternSurprise) ||
        (!sharp && end.answers_at_last < 3)) {
      continue;
    }
    const int64_t edge =
        EdgeBetween(std::min(end.last, end.beyond), std::max(end.last, end.beyond), column);
    if (edge <= column.bins.front() || edge >= column.bins.back()) continue;
    pattern.edges.push_back(edge);
    pattern.skipped += end.rows_beyond;
    bounds.push_back(fmt::format("{} = {}", key, TomlUnits(edge, column)));
  }
  if (bounds.empty()) return std::nullopt;
  pattern.condition = fmt::format("{{ {} }}", fmt::join(bounds, ", "));
  return pattern;
}

}  // namespace

std::optional<SkipPattern> FindSkipPattern(const SampledColumn& target, const SampledColumn& gate) {
  const size_t rows = target.codes.size();
  Absence absence{static_cast<size_t>(std::ranges::count(target.codes, target.column->present()))};
  if (absence.rows < kFewestSkipped || rows - absence.rows < kFewestSkipped) return std::nullopt;
  absence.surprise = std::log(static_cast<double>(rows) / static_cast<double>(absence.rows));
  std::optional<SkipPattern> pattern =
      (gate.column->binned() ? ByRange : ByValues)(target, gate, absence);
  if (!pattern || 4 * pattern->skipped < absence.rows) return std::nullopt;
  pattern->complete = pattern->skipped == absence.rows;
  pattern->condition = fmt::format("{{ {} = {} }}", TomlKey(gate.column->name), pattern->condition);
  return pattern;
}

}  // namespace twofold

#include "inspect/traps/id_watch.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "base/text_index.h"
#include "input/column_match.h"
#include "inspect/traps/trap_signs.h"

namespace twofold {
namespace {

/// What has neither the name nor the look of an id is judged by these first blocks.
constexpr size_t kFirstBlocks = 4;
constexpr size_t kRowsLookedAt = 64;
/// A column with no more values than this is a category, and one whose values have more rows than
/// this names groups, such as hospitals.
constexpr double kFew = 20;

bool IsNamedId(NameHint hint) { return hint >= NameHint::kId; }

/// Whether a cell is as "2018-05" or "2018q2" is. A code that begins with a digit is longer.
bool IsLikeAPeriod(std::string_view cell) {
  constexpr int kMostDigits = 6;
  return !cell.empty() && IsDigit(cell[0]) && std::ranges::count_if(cell, IsDigit) <= kMostDigits &&
         ParseNumber(cell.substr(0, 4), '.').value_or(Number()).value() >= 1000;
}

/// Whether a cell is as "17" or "S-04" is, and unlike a word, a measurement or a date.
bool IsNumbered(std::string_view cell) {
  if (cell.ends_with(".0")) cell.remove_suffix(2);
  if (cell.empty() || !IsDigit(cell.back())) return false;
  return std::ranges::all_of(cell, IsDigit) ||
         (cell.find_first_of(" .,:/") == std::string_view::npos && !IsLikeAPeriod(cell) &&
          !ParseDate(cell, DateOrder::kDayMonthYear));
}

/// Whether a cell is an e-mail address, or a code such as "P00417".
bool IsLikeAnId(std::string_view cell) {
  // With a decimal comma, "1234,56" is a measurement too.
  return SignOf(cell, {.decimal = ',', .date_order = DateOrder::kDayMonthYear}).like_id &&
         !IsLikeAPeriod(cell) && !ParseDate(cell, DateOrder::kMonthDayYear);
}

}  // namespace

IdWatch::IdWatch(const Schema& schema, const TableInfo& table)
    : table_(table), missing_(schema.missing) {
  const std::vector<std::optional<size_t>> positions = FindColumns(schema, table);
  std::vector<Part> parts;
  for (size_t c = 0; c < positions.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!positions[c] || column.derived) continue;
    NameHint hint = HintOf(column.name);
    // A protected "ward_id" is a category that the schema lists.
    if (column.is_protected() && hint != NameHint::kPersonId) hint = NameHint::kNone;
    const bool found =
        schema.discovery && column.is_protected() && column.type == ColumnType::kInteger;
    parts.push_back({*positions[c], column.role, hint, found});
  }
  // Columns that the schema does not list are dropped.
  std::vector<bool> listed(table.columns.size(), !schema.rest);
  for (const std::optional<size_t> position : positions) {
    if (position) listed[*position] = true;
  }
  for (size_t at = 0; at < listed.size(); ++at) {
    if (listed[at]) continue;
    parts.push_back(
        {at, Role::kDrop, HintOf(table.columns[at].name), schema.discovery.has_value()});
  }
  std::ranges::sort(parts, {}, &Part::position);
  for (const Part& part : parts) {
    const bool may_be_id = part.role != Role::kProtect || part.found;
    if (IsNamedId(part.hint) || (may_be_id && part.hint != NameHint::kCode))
      candidates_.emplace_back().parts = {part};
  }
  for (size_t gap = 1; gap <= 2; ++gap) {
    for (size_t i = gap; i < parts.size(); ++i) {
      const Part& outer = parts[i - gap];
      const Part& inner = parts[i];
      const bool dropped = outer.role == Role::kDrop && inner.role == Role::kDrop;
      if ((IsNamedId(inner.hint) && inner.role != Role::kProtect) ||
          (dropped && (gap == 1 || IsNamedId(outer.hint)))) {
        candidates_.emplace_back().parts = {outer, inner};
      }
    }
  }
}

uint64_t IdWatch::HashOf(const Candidate& candidate, const CellBlock& block, size_t row) const {
  uint64_t hash = 0;
  for (const Part& part : candidate.parts) {
    const std::string_view cell = Trim(block.at(row, part.position));
    if (cell.empty() || std::ranges::find(missing_, cell) != missing_.end()) return 0;
    hash = Scatter(hash ^ HashText(cell));
  }
  return hash | 1;
}

void IdWatch::Observe(size_t index, const CellBlock& block) {
  if (block.rows == 0) return;
  for (Candidate& candidate : candidates_) {
    const Part& last = candidate.parts.back();
    if (index < kFirstBlocks ||
        (candidate.parts.size() == 1 &&
         (IsNamedId(last.hint) || IsLikeAnId(Trim(block.at(0, last.position)))))) {
      Follow(block, candidate);
    }
  }
}

void IdWatch::Follow(const CellBlock& block, Candidate& candidate) const {
  const uint64_t cutoff = candidate.cutoff.load(std::memory_order_relaxed);
  std::vector<std::pair<uint64_t, Seen>> runs;
  std::vector<std::string_view> looked_at;
  uint64_t previous = 0;
  for (size_t row = 0; row < block.rows; ++row) {
    const uint64_t hash = HashOf(candidate, block, row);
    const bool follows = std::exchange(previous, hash) == hash;
    if (hash != 0 && looked_at.size() < kRowsLookedAt)
      looked_at.push_back(Trim(block.at(row, candidate.parts.back().position)));
    if (hash == 0 || hash > cutoff) continue;
    if (!follows) runs.emplace_back(hash, Seen());
    ++runs.back().second.rows;
    runs.back().second.following += follows ? 1 : 0;
  }
  const auto numbered = std::ranges::count_if(looked_at, IsNumbered);
  const auto like_ids = std::ranges::count_if(looked_at, IsLikeAnId);

  const std::lock_guard lock(candidate.mutex);
  candidate.looked_at += looked_at.size();
  candidate.numbered += numbered;
  candidate.like_ids += like_ids;
  for (size_t i = 1; i < runs.size(); ++i) {
    const int64_t step = int64_t{runs[i].second.rows} - runs[i - 1].second.rows;
    candidate.squared_steps += step * step;
    ++candidate.steps;
  }
  for (const auto& [hash, run] : runs) {
    if (hash > candidate.cutoff) continue;
    Seen& seen = candidate.values[hash];
    seen.rows += run.rows;
    seen.following += run.following;
    while (candidate.values.size() > kMostIds) {
      candidate.cutoff = candidate.cutoff / 2;
      std::erase_if(candidate.values,
                    [&](const auto& value) { return value.first > candidate.cutoff; });
    }
  }
}

IdWatch::Verdict IdWatch::Judge(const Candidate& candidate) {
  double rows = 0;
  double following = 0;
  double squares = 0;
  for (const auto& [hash, seen] : candidate.values) {
    rows += seen.rows;
    following += seen.following;
    squares += static_cast<double>(seen.rows) * seen.rows;
  }
  const auto values = static_cast<double>(candidate.values.size());
  if (rows == values) return Verdict::kNoRepeatedId;
  // How many other rows share a typical row's value.
  const double others = squares / rows - 1;
  const double mean = rows / values;
  const bool small_groups = values > kFew && others <= kFew;
  const bool often = small_groups && others >= 0.3;
  // The rows of a person are usually together. Waves that are stacked give groups of nearly one
  // size instead, where chance would give a variance as large as the mean.
  const bool in_runs = often && following >= 0.9 * (rows - values);
  const bool even = often && mean >= 1.5 && squares / values - mean * mean < (mean - 1) / 4;
  const auto mostly = [&](uint64_t count) { return 10 * count > 9 * candidate.looked_at; };
  const bool numbered = mostly(candidate.numbered);
  const Part& last = candidate.parts.back();

  bool is_id = false;
  if (candidate.parts.size() > 1) {
    const bool named = IsNamedId(candidate.parts[0].hint) || IsNamedId(last.hint);
    is_id = numbered && (in_runs || (even && named));
  } else if (last.hint == NameHint::kPersonId) {
    // A "subject" may be a school subject, and a "case" or a "student" an answer of yes or no.
    constexpr double kFewestNumbers = 5;
    const bool listed = last.role == Role::kProtect;
    is_id = values > kFew || mostly(candidate.like_ids) ||
            (!listed && numbered && values >= kFewestNumbers);
  } else if (last.hint == NameHint::kId) {
    is_id = small_groups;
  } else {
    // A table may be sorted by a measurement. That has few values, or some with far more rows than
    // the others, or runs whose lengths follow those of their neighbours.
    constexpr double kMostMeasured = 100;
    const bool smooth =
        static_cast<double>(candidate.squared_steps) <
        1.5 * (squares / values - mean * mean) * static_cast<double>(candidate.steps);
    const bool unmeasured = last.found
                                ? values > kMostMeasured && others <= 4 * (mean - 1) && !smooth
                                : last.role == Role::kDrop;
    is_id = (often && mostly(candidate.like_ids) && last.role != Role::kProtect) ||
            (in_runs && numbered && unmeasured);
  }
  if (!is_id) return Verdict::kNoRepeatedId;
  return in_runs ? Verdict::kRepeatedIdInRuns : Verdict::kRepeatedId;
}

const IdWatch::Candidate* IdWatch::FindRepeated() const {
  // A subject's number may start again at each site. Only the whole id then marks runs of rows.
  const Candidate* found = nullptr;
  Verdict strongest = Verdict::kNoRepeatedId;
  for (const Candidate& candidate : candidates_) {
    const Verdict verdict = Judge(candidate);
    if (verdict <= strongest) continue;
    strongest = verdict;
    found = &candidate;
  }
  return found;
}

std::vector<std::string> IdWatch::Repeated() const {
  std::vector<std::string> names;
  const Candidate* found = FindRepeated();
  for (const Part& part : found != nullptr ? found->parts : std::vector<Part>())
    names.push_back(DistinctNames(table_)[part.position]);
  return names;
}

void IdWatch::RefuseRepeats() const {
  const Candidate* found = FindRepeated();
  if (found == nullptr) return;
  const Phrase first = table_.Called(found->parts[0].position);
  const bool two = found->parts.size() > 1;
  FailInput(In(table_.source),
            "{} like an id that repeats, so ε would hold for each row and not for each person.\n"
            "To cover all of a person's rows, name {} with {} in {} and give {}, or add [unit] to "
            "the schema. If no person "
            "has two rows, as where the id is a household's, pass {}.",
            two ? Say("{} and {} together look", first, table_.Called(found->parts[1].position))
                : first + " looks",
            two ? "both" : "that column", Option("person"), Command("release"), Option("max-rows"),
            Option("rows-are-people"));
}

std::vector<std::string> IdWatch::Columns() const {
  std::vector<std::string> names;
  for (const Candidate& candidate : candidates_) {
    if (candidate.parts.size() == 1 && IsNamedId(candidate.parts[0].hint))
      names.push_back(table_.columns[candidate.parts[0].position].name);
  }
  return names;
}

}  // namespace twofold

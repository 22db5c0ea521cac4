#include "inspect/draft/codebook.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "formats/typed/stat_times.h"
#include "inspect/draft/identifiers.h"
#include "inspect/draft/value_list.h"

namespace twofold {
namespace {

/// These leave room in `special` for the codes that a draft finds by itself.
constexpr size_t kMostSpecialCodes = 70;
/// More different numbers than this in a range of missing codes are measurements.
constexpr size_t kMostUnlistedCodes = 27;

/// Whether a column holds too many durations, weeks or quarters to list. No type of a schema reads
/// those, so they are drafted as the numbers that the file stores.
bool NeedsStoredNumbers(const ColumnInfo& declared, const ColumnProfile& whole) {
  constexpr size_t kMostListed = 100;
  const TimeUnit unit = TimeUnitOf(declared);
  if (unit < TimeUnit::kTime || unit == TimeUnit::kMonth) return false;
  const auto is_duration = [](const auto& misfit) {
    return misfit.first.find(':') != std::string::npos;
  };
  const Shape::Range& times = whole.shape.times;
  if (unit == TimeUnit::kTime &&
      (declared.dialect == Dialect::kStata ||
       (times.holds && std::ranges::none_of(times.misfits, is_duration)))) {
    return false;
  }
  return !whole.values || whole.values->cells.size() > kMostListed ||
         Unpublishable(declared.name, whole, {}, /*measures=*/false);
}

std::string StoredNumber(std::string_view cell, TimeUnit unit) {
  // SAS counts seconds as SPSS does.
  const auto stored =
      ReadStoredTime(cell, unit == TimeUnit::kTime ? Dialect::kSpss : Dialect::kStata, unit);
  std::string number(stored ? "" : cell);
  if (stored) SpellReal(*stored, number);
  return number;
}

/// `whole` without the cells that are `coded`, and with the others as numbers of `unit`, if any.
template <typename Test>
ColumnProfile Without(const ColumnProfile& whole, Test coded, TimeUnit unit) {
  const auto spell = [unit](std::string_view cell) {
    return unit == TimeUnit::kNone ? std::string(cell) : StoredNumber(cell, unit);
  };
  ColumnProfile rest{.blanks = whole.blanks};
  for (size_t i = 0; i < whole.sample.size(); ++i) {
    if (coded(whole.sample[i])) continue;
    const std::string cell = spell(whole.sample[i]);
    rest.sample.Add(cell);
    if (!whole.values) rest.shape.Add(cell, 1, {});
  }
  if (!whole.values) {
    rest.values.reset();
    rest.present = whole.present;
    return rest;
  }
  for (size_t i = 0; i < whole.values->cells.size(); ++i) {
    if (coded(whole.values->cells[i])) continue;
    const std::string cell = spell(whole.values->cells[i]);
    rest.values->Add(cell, whole.values->counts[i]);
    rest.shape.Add(cell, whole.values->counts[i], {});
    rest.present += whole.values->counts[i];
  }
  return rest;
}

}  // namespace

std::optional<Codebook> Codebook::Of(const TableProfile& table, size_t position,
                                     const std::vector<std::string>& missing) {
  const ColumnInfo& declared = table.info.columns[position];
  if (!IsPackage(declared.dialect)) return std::nullopt;
  const ColumnProfile& whole = table.columns[position];
  Codebook book;
  // Tags without a label, and the codes in a range, are known only from the cells.
  std::set<std::string, std::less<>> unlisted;
  const auto coded = [&](std::string_view cell) {
    // The sample cuts long cells.
    const auto listed = whole.codes.lower_bound(cell);
    if (listed != whole.codes.end() && listed->first.starts_with(cell) &&
        (listed->first == cell || cell.size() == kLongestSampled)) {
      return true;
    }
    if (!IsMissingCode(declared, cell)) return false;
    unlisted.emplace(cell);
    return true;
  };
  const bool counts = NeedsStoredNumbers(declared, whole);
  book.rest_ = {
      .rows = table.rows,
      .columns = {Without(whole, coded, counts ? TimeUnitOf(declared) : TimeUnit::kNone)}};
  for (const auto& [cell, rows] : whole.shape.numbers.misfits) coded(cell);
  for (const auto& [cell, rows] : whole.shape.dates[0].misfits) coded(cell);
  const auto is_range = [](const MissingRange& range) { return range.low != range.high; };
  const bool all_seen =
      whole.values ||
      (std::ranges::none_of(declared.missing, is_range) &&
       (whole.shape.numbers.holds || whole.shape.dates[0].holds || declared.type == kStringType));
  if (!counts && whole.codes.empty() && unlisted.empty() &&
      (all_seen || declared.missing.empty())) {
    return std::nullopt;
  }
  book.leaves_missing_ = !all_seen || unlisted.size() > kMostUnlistedCodes;
  if (unlisted.size() > kMostUnlistedCodes) unlisted.clear();

  std::vector<ValueLabel> entries = declared.value_labels;
  for (const std::string& code : unlisted) entries.push_back({.code = code, .cell = code});
  const MissingSpellings blank(missing, '.');
  for (ValueLabel& entry : entries) {
    if (entry.cell.empty()) continue;
    const bool is_missing = IsMissingCode(declared, entry.code);
    // An entry that only tells a code from another's label is no part of the codebook.
    if (entry.label.empty() && !is_missing && whole.values &&
        !whole.values->cells.Find(entry.cell)) {
      continue;
    }
    if (blank.Has(Trim(entry.cell)) || blank.Has(entry.code)) {
      book.leaves_missing_ = true;
      continue;
    }
    book.answers_ += entry.label.empty() || is_missing ? 0 : 1;
    book.entries_.push_back(std::move(entry));
  }
  std::ranges::sort(book.entries_, CodeBefore, &ValueLabel::code);
  book.rest_.info = {
      .source = table.info.source, .columns = {declared}, .notation = table.info.notation};
  book.rest_.info.columns[0].value_labels.clear();
  return book;
}

bool Codebook::lists_values() const {
  const std::optional<CellCounts>& others = rest_.columns[0].values;
  return others && (others->cells.size() <= answers_ || entries_.size() > kMostSpecialCodes);
}

std::string Codebook::AddValues(Column& column) const {
  std::unordered_map<std::string, std::string> codes;
  for (const std::string& value : column.values) codes.emplace(value, value);
  for (const ValueLabel& entry : entries_) {
    const std::string value = Normalized(entry.cell);
    if (codes.emplace(value, entry.code).second) column.values.push_back(value);
  }
  std::vector<std::string> order = column.values;
  // Tags come last, after dates and other texts too.
  std::ranges::stable_sort(order, [&](const std::string& a, const std::string& b) {
    if (IsTag(codes[a]) != IsTag(codes[b])) return IsTag(codes[b]);
    return CodeBefore(codes[a], codes[b]);
  });
  OrderValues(order, column);
  return answers_ == 0 ? "" : "The labels are those of the file, whether or not a row has them. ";
}

void Codebook::AddSpecial(Column& column) const {
  column.nullable |= entries_.size() > kMostSpecialCodes;
  for (const ValueLabel& entry : entries_) {
    if (column.special.size() == kMostSpecialCodes) break;
    column.special.push_back(entry.code);
  }
}

}  // namespace twofold

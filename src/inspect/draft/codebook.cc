#include "inspect/draft/codebook.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "inspect/draft/copy_codebook.h"
#include "steps/domains/find_bins.h"

namespace twofold {
namespace {

constexpr size_t kMostSpecialCodes = 100;

/// Among bins, a schema names a labelled cell by its code.
void NameSpecialByCodes(const std::vector<ValueLabel>& entries,
                        const std::vector<ValueLabel>& unused, Column& column) {
  const bool other_is_missing = column.other == column.present();
  for (std::string& special : column.special) {
    const auto cell_of = [](const ValueLabel& entry) { return Normalized(entry.cell); };
    const auto entry = std::ranges::find(entries, special, cell_of);
    if (entry != entries.end()) special = entry->code;
  }
  for (const ValueLabel& entry : unused) {
    if (column.special.size() < kMostSpecialCodes && !FindName(entry.code, column.special))
      column.special.push_back(entry.code);
  }
  std::ranges::stable_sort(column.special, CodeBefore);
  if (other_is_missing) column.other = static_cast<Code>(column.present());
}

void ListInOrderOfCodes(const std::vector<ValueLabel>& entries,
                        const std::vector<ValueLabel>& unused, Column& column) {
  std::map<std::string, std::string> codes;
  for (const std::string& value : column.values) codes.emplace(value, value);
  for (const ValueLabel& entry : unused) {
    const std::string value = Normalized(entry.cell);
    if (column.values.size() < kMaxValues && codes.emplace(value, value).second)
      column.values.push_back(value);
  }
  for (const ValueLabel& entry : entries) codes[Normalized(entry.cell)] = entry.code;
  std::vector<std::string> order = column.values;
  // Tags come last, after dates and other texts too.
  std::ranges::stable_sort(order, [&](const std::string& a, const std::string& b) {
    if (IsTag(codes[a]) != IsTag(codes[b])) return IsTag(codes[b]);
    return CodeBefore(codes[a], codes[b]);
  });
  OrderValues(order, column);
}

}  // namespace

std::function<bool(std::string_view)> CodeTest(const ColumnInfo& declared) {
  if (!IsPackage(declared.dialect) || (declared.value_labels.empty() && declared.missing.empty()))
    return nullptr;
  std::set<std::string, std::less<>> labels;
  for (const ValueLabel& entry : declared.value_labels) labels.emplace(Trim(entry.cell));
  return [declared, labels = std::move(labels)](std::string_view cell) {
    return labels.contains(cell) || IsMissingCode(declared, cell);
  };
}

void FollowCodebook(const ColumnInfo& declared, const ColumnCensus& census,
                    const std::vector<std::string>& missing, Column& column) {
  if (!IsPackage(declared.dialect)) return;
  std::vector<ValueLabel> entries;
  std::vector<ValueLabel> unused;
  for (const ValueLabel& entry : declared.value_labels) {
    if (entry.cell.empty()) continue;
    const bool is_missing = IsMissingCode(declared, entry.code);
    const bool used = census.floor > 0 || census.values.contains(Trim(entry.cell));
    if (FindName(entry.cell, missing) || FindName(entry.code, missing)) continue;
    entries.push_back(entry);
    // An entry that only tells a code from another's label is no part of the codebook.
    if (!used && (is_missing || !entry.label.empty())) unused.push_back(entry);
  }
  if (column.binned()) {
    NameSpecialByCodes(entries, unused, column);
    const size_t before = column.bin_count();
    RemoveReservedBins(missing, column);
    if (column.other) *column.other -= static_cast<Code>(before - column.bin_count());
  } else if (!entries.empty()) {
    ListInOrderOfCodes(entries, unused, column);
  }
  // A release reads a missing code that the schema does not list as plain missing.
  const auto is_unlisted = [&](const auto& value) {
    const auto entry = std::ranges::find(entries, value.first, &ValueLabel::cell);
    const std::string& code = entry != entries.end() ? entry->code : value.first;
    return IsMissingCode(declared, code) && !FindName(value.first, column.values) &&
           !FindName(code, column.special);
  };
  if (std::ranges::any_of(census.values, is_unlisted)) {
    column.nullable = true;
    column.missing_as_other = false;
  }
  CopyCodebook(declared, column);
}

void OrderValues(const std::vector<std::string>& order, Column& column) {
  std::map<std::string, size_t> ranks;
  for (const std::string& value : order) ranks.emplace(Normalized(value), ranks.size());
  const std::vector<std::string> before = column.values;
  std::ranges::stable_sort(column.values, {}, [&](const std::string& value) {
    const auto found = ranks.find(value);
    return found == ranks.end() ? SIZE_MAX : found->second;
  });
  const auto moved = [&](Code code) {
    return static_cast<Code>(std::ranges::find(column.values, before[code]) -
                             column.values.begin());
  };
  if (column.other) column.other = moved(*column.other);
  for (auto& [spelling, code] : column.merge) code = moved(code);
}

}  // namespace twofold

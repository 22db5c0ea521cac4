#include "output/tables/stat_codebook.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "formats/typed/stat_times.h"
#include "schema/encoder.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

constexpr size_t kMaxSpssLabel = 120;
/// SPSS declares three missing codes, or a range and one code.
constexpr size_t kMaxSpssMissing = 3;

/// The cells of a protected column that are not drawn inside a bin.
const std::vector<std::string>& ListedCells(const Column& column) {
  return column.binned() ? column.special : column.values;
}

/// Whether a number that is drawn inside the bins of `column` can be in `range`.
bool CanDraw(const Column& column, const MissingRange& range, TimeUnit unit) {
  const double low = ReadReal(range.low).value_or(HUGE_VAL);
  const double high = ReadReal(range.high).value_or(-HUGE_VAL);
  if (!column.binned() || low > high) return false;
  if (!column.numeric()) {
    if (column.type == ColumnType::kMonth) unit = TimeUnit::kMonth;
    const auto stored = [&](int64_t units) {
      return ReadStoredTime(FormatUnits(units, column), Dialect::kSpss, unit);
    };
    return low <= stored(column.bins.back() - 1).value_or(HUGE_VAL) &&
           high >= stored(column.bins.front()).value_or(-HUGE_VAL);
  }
  const double scale = std::pow(10.0, column.digits);
  const double first = std::max<double>(std::ceil(low * scale - 1e-6), column.bins.front());
  const double last = std::min<double>(std::floor(high * scale + 1e-6), column.bins.back() - 1);
  const auto reserved = std::ranges::count_if(ReservedUnits(column, {}), [&](int64_t units) {
    return first <= static_cast<double>(units) && static_cast<double>(units) <= last;
  });
  return last - first + 1 > static_cast<double>(reserved);
}

}  // namespace

StatCodebook::StatCodebook(const OutputColumn& output, Dialect dialect, bool in_file)
    : column_(output.column), declared_(output.declared), dialect_(dialect) {
  if (dialect == Dialect::kSpss) missing_ = declared_.missing;
  const std::vector<ValueLabel>& entries = declared_.value_labels;
  const auto has_label = [](const ValueLabel& entry) { return !entry.label.empty(); };
  const auto can_label = [&](const ValueLabel& entry) { return CanLabel(entry); };
  const auto is_short = [&](const std::string& value) { return CanLabel({"1", value}); };
  if (std::ranges::any_of(entries, has_label)) {
    labelled_ = !in_file || (std::ranges::all_of(entries, can_label) &&
                             std::ranges::all_of(column_.values, is_short));
    if (!labelled_) {
      Lose(dialect == Dialect::kStata ? "has no value labels, as Stata labels only whole numbers"
                                      : "has no value labels, as those of SPSS end at 120 bytes");
    }
  }
  for (const ValueLabel& entry : entries) {
    const bool spelled_out = entry.cell != entry.code && !entry.cell.empty();
    if (labelled_ || !spelled_out) Adopt(entry);
  }
  if (!column_.is_protected()) return;
  MatchValues();
  if (labelled_ && !column_.binned()) CodeOtherValues();
  if (column_.binned()) KeepMissingOutsideBins();
  KeepWhatCanAppear();
}

void StatCodebook::WarnOfNewCodes(std::string_view output, Monitor& monitor) const {
  if (!has_new_codes_) return;
  monitor.Warn(fmt::format(
      "column \"{}\": the input has no label for some of the schema's values, and the codes in "
      "{} show which.\nIf the labels were made from the data, that tells which values nobody "
      "has: label them all, or write another format.",
      column_.name, output));
}

bool StatCodebook::CanLabel(const ValueLabel& entry) const {
  if (dialect_ == Dialect::kSpss) return entry.label.size() <= kMaxSpssLabel;
  if (declared_.type == kStringType) return false;
  if (entry.label.empty() || IsMissingCode(declared_, entry.code)) return true;
  const auto code = ReadInteger(entry.code);
  return code && std::abs(static_cast<double>(*code)) <= kMaxStataLong;
}

void StatCodebook::Adopt(ValueLabel entry) {
  const std::string old = entry.code;
  const bool missing = IsMissingCode(declared_, old);
  if (!labelled_) entry.label.clear();
  if (missing && declared_.dialect != dialect_) {
    if (dialect_ == Dialect::kStata) entry.code = FreeTag(old);
    // The label tells what the code was, and lets a reader find it in the schema again.
    const std::string& former = entry.cell.empty() ? old : entry.cell;
    const bool changes = entry.code != old || dialect_ == Dialect::kSpss;
    if (changes && (entry.label.empty() || former.starts_with(entry.label + " ("))) {
      entry.label = former;
    } else if (changes && !entry.cell.empty() && entry.cell != entry.label) {
      entry.label = std::string(Utf8Prefix(entry.label, kMaxSpssLabel - 8)) + " (" + former + ")";
    }
  }
  if (!entry.cell.empty()) {
    code_of_cell_.emplace(column_.is_protected() ? Normalized(entry.cell) : entry.cell, entry.code);
  }
  if (missing) code_of_cell_.emplace(HideCode(old), entry.code);
  if (!entry.code.empty()) entries_.push_back(std::move(entry));
}

std::string StatCodebook::FreeTag(const std::string& code) {
  if (declared_.type == kStringType) return "";
  if (IsTag(code) && code != "._" && tags_.insert(code).second) return code;
  // A file of SAS may yet show the first letters.
  for (int i = 0; i < 26; ++i) {
    const std::string tag = {'.', static_cast<char>(IsTag(code) ? 'z' - i : 'a' + i)};
    if (tags_.insert(tag).second) return tag;
  }
  Lose("has more kinds of missing than the 26 of Stata, and the rest are plain missing");
  return "";
}

const std::string* StatCodebook::CodeOf(std::string_view cell) const {
  if (code_of_cell_.empty()) return nullptr;
  const auto known = code_of_cell_.find(std::string(cell));
  return known == code_of_cell_.end() ? nullptr : &known->second;
}

void StatCodebook::Meet(std::string_view cell) {
  if (!IsPackage(declared_.dialect) || cell.empty()) return;
  const std::optional<std::string> hidden = HiddenCode(cell);
  if (!IsMissingCode(declared_, hidden ? *hidden : cell) || CodeOf(cell) != nullptr) return;
  Adopt(hidden ? ValueLabel{*hidden}
               : ValueLabel{.code = std::string(cell), .cell = std::string(cell)});
}

/// Gives each of the schema's values the code that was read as it, and forgets all other cells.
void StatCodebook::MatchValues() {
  const std::vector<std::string>& values = ListedCells(column_);
  std::unordered_map<std::string, std::string> loose;
  for (const ValueLabel& entry : entries_) loose.emplace(LooseSpelling(entry.cell), entry.code);
  std::unordered_map<std::string, std::string> matched;
  std::unordered_set<std::string> used;
  for (const std::string& value : values) {
    if (!loose.contains(LooseSpelling(value))) Meet(value);
    const std::string* code = CodeOf(value);
    if (code != nullptr && (code->empty() || used.insert(*code).second)) matched[value] = *code;
  }
  for (const std::string& value : values) {
    const auto found = loose.find(LooseSpelling(value));
    if (matched.contains(value) || found == loose.end()) continue;
    if (used.insert(found->second).second) matched[value] = found->second;
  }
  code_of_cell_ = std::move(matched);
}

/// A value without a label in the input is its own code if it can be, and else gets a free one.
void StatCodebook::CodeOtherValues() {
  if (TimeUnitOf(declared_) != TimeUnit::kNone && declared_.storage != Storage::kInteger &&
      declared_.storage != Storage::kReal) {
    return;
  }
  std::unordered_set<std::string> used;
  for (const auto& [cell, code] : code_of_cell_) used.insert(code);
  const auto assign = [&](const std::string& value, const std::string& code) {
    return !code_of_cell_.contains(value) && used.insert(code).second &&
           code_of_cell_.emplace(value, code).second;
  };
  for (const std::string& value : column_.values) {
    if (declared_.type == kStringType || ReadPlainReal(value)) assign(value, value);
  }
  int64_t next = 1;
  for (const std::string& value : column_.values) {
    while (!code_of_cell_.contains(value)) {
      const std::string code = std::to_string(next++);
      const auto covers = [&](const MissingRange& range) { return Covers(range, code); };
      if (const auto range = std::ranges::find_if(missing_, covers); range != missing_.end()) {
        // Past a range without an end, the free codes are the negative ones.
        const double end = ReadReal(range->high).value_or(0);
        next = end < kMaxStataLong ? std::max(next, static_cast<int64_t>(end) + 1) : -INT16_MAX;
        if (next < 0 && Covers(*range, std::to_string(next))) missing_.erase(range);
        continue;
      }
      if (!assign(value, code)) continue;
      std::erase_if(entries_, [&](const ValueLabel& entry) { return entry.code == code; });
      entries_.push_back({code, value});
      has_new_codes_ |= !column_.other || value != column_.values[*column_.other];
    }
  }
}

/// A range that a drawn number could fall in gives way to the special codes that it covers.
void StatCodebook::KeepMissingOutsideBins() {
  const TimeUnit unit = TimeUnitOf(declared_);
  std::vector<MissingRange> kept;
  for (const MissingRange& range : missing_) {
    if (!CanDraw(column_, range, unit)) {
      kept.push_back(range);
      continue;
    }
    std::vector<std::string> codes;
    for (const auto& [cell, code] : code_of_cell_) {
      if (Covers(range, code)) codes.push_back(code);
    }
    std::ranges::sort(codes, CodeBefore);
    if (codes.empty()) continue;
    if (!CanDraw(column_, {codes.front(), codes.back()}, unit)) {
      kept.push_back({codes.front(), codes.back()});
    } else if (codes.size() + missing_.size() - 1 <= kMaxSpssMissing) {
      for (const std::string& code : codes) kept.push_back({code, code});
    } else {
      Lose("has special codes that are not declared missing, as its bins lie among them");
    }
  }
  missing_ = std::move(kept);
}

void StatCodebook::KeepWhatCanAppear() {
  std::unordered_set<std::string> codes;
  for (const auto& [cell, code] : code_of_cell_) codes.insert(code);
  // Plain missing is one value. Of several reasons for it, none can be claimed.
  if (column_.nullable && missing_.size() == 1 && missing_[0].low == missing_[0].high &&
      codes.insert(missing_[0].low).second) {
    code_of_cell_.emplace("", missing_[0].low);
  }
  std::erase_if(entries_, [&](const ValueLabel& entry) {
    return !codes.contains(entry.code) &&
           !(column_.numeric() && CanDraw(column_, {entry.code, entry.code}, TimeUnit::kNone));
  });
}

void StatCodebook::Lose(const std::string& what) {
  if (std::ranges::count(losses_, what) == 0) losses_.push_back(what);
}

}  // namespace twofold

#include "output/tables/stat_codebook.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/typed/schema_codebook.h"
#include "formats/typed/stat_codes.h"
#include "formats/typed/stat_times.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

constexpr size_t kMaxSpssLabel = 120;
/// SPSS declares three missing codes, or a range and one code.
constexpr size_t kMaxSpssMissing = 3;

/// Whether a number that is drawn inside the bins of `column` can be in `range`.
bool CanDraw(const Column& column, const MissingRange& range) {
  const double low = ReadReal(range.low).value_or(HUGE_VAL);
  const double high = ReadReal(range.high).value_or(-HUGE_VAL);
  if (!column.binned() || low > high) return false;
  if (!column.numeric()) {
    const TimeUnit unit = column.type == ColumnType::kDate || column.type == ColumnType::kTimestamp
                              ? TimeUnit::kDate
                          : column.type == ColumnType::kMonth ? TimeUnit::kMonth
                                                              : TimeUnit::kTime;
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

/// Whether the input labels a protected column, or declares missing codes, in a way that the schema
/// does not.
bool LosesCodebook(const OutputColumn& output) {
  const ColumnInfo& input = output.declared;
  if (!output.column.is_protected() || output.column.coding.has_codes()) return false;
  if (!input.missing.empty()) return true;
  if (input.value_labels.empty()) return false;
  std::set<std::pair<std::string, std::string>> written;
  for (const ValueLabel& entry : CodebookOf(output.column).value_labels)
    written.emplace(entry.code, entry.label);
  return std::ranges::any_of(input.value_labels, [&](const ValueLabel& entry) {
    return !entry.label.empty() && !entry.cell.empty() &&
           !written.contains({entry.code, entry.label});
  });
}

/// How many of the three places that SPSS has for missing codes these take.
size_t SpssPlaces(const std::vector<MissingRange>& ranges) {
  size_t places = 0;
  for (const auto& [low, high] : ranges) places += low == high ? 1 : 2;
  return places;
}

}  // namespace

StatCodebook::StatCodebook(const OutputColumn& output, Dialect dialect, bool timed)
    : column_(output.column),
      declared_(column_.is_protected() ? CodebookOf(column_, timed) : output.declared),
      dialect_(dialect) {
  Build(/*in_file=*/true);
}

StatCodebook::StatCodebook(const OutputColumn& output)
    : column_(output.column),
      declared_(column_.is_protected() ? CodebookOf(column_) : output.declared) {
  // A frame can hold every tag of SAS.
  if (declared_.dialect == Dialect::kSas) declared_.dialect = Dialect::kStata;
  dialect_ = declared_.dialect;
  Build(/*in_file=*/false);
}

bool StatCodebook::texts() const { return declared_.type == kStringType; }

void StatCodebook::Build(bool in_file) {
  if (dialect_ == Dialect::kSpss) missing_ = declared_.missing;
  const std::vector<ValueLabel>& entries = declared_.value_labels;
  const auto spelled_out = [](const ValueLabel& e) { return e.cell != e.code && !e.cell.empty(); };
  const auto has_label = [&](const ValueLabel& entry) {
    return !entry.label.empty() || (column_.is_protected() && spelled_out(entry));
  };
  const auto can_label = [&](const ValueLabel& entry) { return CanLabel(entry); };
  if (std::ranges::any_of(entries, has_label)) {
    labelled_ = !in_file || std::ranges::all_of(entries, can_label);
    if (!labelled_) {
      Lose(dialect_ == Dialect::kStata ? "has no value labels, as Stata labels only whole numbers"
                                       : "has no value labels, as those of SPSS end at 120 bytes");
    }
  }
  for (const ValueLabel& entry : entries) {
    if (labelled_ || !spelled_out(entry)) Adopt(entry);
  }
  if (!column_.is_protected()) return;
  if (column_.binned()) KeepMissingOutsideBins();
  FitMissingToSpss();
  CodePlainMissing();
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
  if (!entry.cell.empty()) code_of_cell_.emplace(entry.cell, entry.code);
  if (missing && !column_.is_protected()) code_of_cell_.emplace(HideCode(old), entry.code);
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

/// A range that a drawn number could fall in gives way to the special codes that it covers.
void StatCodebook::KeepMissingOutsideBins() {
  std::vector<MissingRange> kept;
  for (const MissingRange& range : missing_) {
    if (!CanDraw(column_, range)) {
      kept.push_back(range);
      continue;
    }
    std::vector<std::string> codes;
    for (const auto& [cell, code] : code_of_cell_) {
      if (Covers(range, code)) codes.push_back(code);
    }
    std::ranges::sort(codes, CodeBefore);
    if (codes.empty()) continue;
    if (!CanDraw(column_, {codes.front(), codes.back()})) {
      kept.push_back({codes.front(), codes.back()});
    } else if (codes.size() + missing_.size() - 1 <= kMaxSpssMissing) {
      for (const std::string& code : codes) kept.push_back({code, code});
    } else {
      Lose("has special codes that are not declared missing, as its bins lie among them");
    }
  }
  missing_ = std::move(kept);
}

/// More missing codes than SPSS has places for become a range and a code, if that takes in no
/// other value.
void StatCodebook::FitMissingToSpss() {
  if (SpssPlaces(missing_) <= kMaxSpssMissing) return;
  const auto number = [](const std::string& code) { return ReadReal(code).value_or(0); };
  std::ranges::sort(missing_, {}, [&](const MissingRange& range) { return number(range.low); });
  const std::vector<std::string> cells = ListedCells(column_);
  const auto join = [&](std::span<const MissingRange> run) -> std::optional<MissingRange> {
    const auto end = [&](const MissingRange& range) { return number(range.high); };
    MissingRange joined{run.front().low, std::ranges::max(run, {}, end).high};
    const auto swallowed = [&](const std::string& cell) {
      const std::string& code = CodeOf(cell) != nullptr ? *CodeOf(cell) : cell;
      return Covers(joined, code) && !IsMissingCode(declared_, code);
    };
    if (texts() || CanDraw(column_, joined) || std::ranges::any_of(cells, swallowed)) return {};
    return joined;
  };
  const std::span all(missing_);
  const auto single = [](const MissingRange& range) { return range.low == range.high; };
  if (const auto whole = join(all)) {
    missing_ = {*whole};
  } else if (const auto upper = join(all.subspan(1)); upper && single(all.front())) {
    missing_ = {*upper, all.front()};
  } else if (const auto lower = join(all.first(all.size() - 1)); lower && single(all.back())) {
    missing_ = {*lower, all.back()};
  } else {
    FailInput(
        "column {}: SPSS can declare three missing codes, or a range and one code, and other "
        "values lie among these.\nGive it `codes` in which the missing ones lie together.",
        Named(column_.name));
  }
}

/// Plain missing is one value. It gets a missing code only if there is one, which no value has.
void StatCodebook::CodePlainMissing() {
  if (!column_.nullable || SpssPlaces(missing_) != 1) return;
  const std::string& code = missing_[0].low;
  if (std::ranges::none_of(code_of_cell_, [&](const auto& known) { return known.second == code; }))
    code_of_cell_.emplace("", code);
}

void StatCodebook::Lose(const std::string& what) {
  if (std::ranges::count(losses_, what) == 0) losses_.push_back(what);
}

void NoteNewCodes(const OutputLayout& layout, std::string_view output, Monitor& monitor) {
  const auto first = std::ranges::find_if(layout.columns, LosesCodebook);
  if (first == layout.columns.end()) return;
  const size_t others = std::ranges::count_if(layout.columns, LosesCodebook) - 1;
  Note(monitor, In(output),
       "the codes, labels and missing codes of column {}{} are those of the schema, and differ "
       "from the input's.\nTo keep those, copy `codes`, `missing_codes` and `value_labels` from a "
       "draft by `twofold schema`.",
       Named(first->column.name), others == 0 ? "" : " and of " + Counted(others, "other"));
}

}  // namespace twofold

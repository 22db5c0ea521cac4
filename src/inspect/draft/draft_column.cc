#include "inspect/draft/draft_column.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "inspect/draft/bins.h"
#include "inspect/draft/identifiers.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

/// Numbers and dates with no more distinct values than this are listed, not binned.
constexpr size_t kFewValues = 20;

bool Contains(const std::vector<std::string>& list, std::string_view text) {
  return std::ranges::find(list, text) != list.end();
}

/// Whether a column's cells are two capitals each, among which "NA" is a place.
bool HoldsPlaceCodes(const ColumnProfile& profile) {
  if (!profile.values || profile.values->cells.size() < 3) return false;
  const TextIndex& cells = profile.values->cells;
  const auto capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].size() != 2 || !std::ranges::all_of(cells[i], capital)) return false;
  }
  return true;
}

bool HasFewValues(const ColumnProfile& profile) {
  if (!profile.values) return false;
  const size_t count = profile.values->cells.size();
  // A list of nearly every person's own number would publish them all.
  return count <= kFewValues && (count <= kFewValues / 2 || 2 * count <= profile.present);
}

std::string ListValues(const ColumnProfile& profile, const std::vector<std::string>& missing,
                       char decimal, Column& column) {
  std::map<std::string, std::map<std::string, uint64_t>> variants;
  const auto add = [&](std::string_view cell, uint64_t count) {
    std::string spelling = Normalized(cell);
    const std::string loose = LooseSpelling(spelling, decimal);
    if (loose != LooseSpelling(spelling)) std::ranges::replace(spelling, ',', '.');
    variants[LooseSpelling(spelling)][spelling] += count;
  };
  const CellCounts& counts = *profile.values;
  for (size_t i = 0; i < counts.cells.size(); ++i) add(counts.cells[i], counts.counts[i]);
  for (const auto& [blank, count] : profile.blanks) {
    if (!blank.empty() && !Contains(missing, blank)) add(blank, count);
  }
  size_t merged = 0;
  size_t rare = 0;
  for (const auto& [loose, spellings] : variants) {
    const auto usual = std::ranges::max_element(spellings, {}, [](auto& s) { return s.second; });
    column.values.push_back(usual->first);
    merged += spellings.size() - 1;
    rare += usual->second < 5 ? 1 : 0;
  }
  SortValues(column.values);
  if (column.values.empty()) return "Every cell is missing.";
  if (column.size() == 1) return "Every row has the same value. Dropping it saves budget.";
  std::string remark;
  if (rare > 0) {
    remark = fmt::format("{} in fewer than 5 rows; the list shows that they exist. ",
                         Counted(rare, "value occurs", "values occur"));
  }
  if (merged > 0) remark += fmt::format("{} merged. ", Counted(merged, "variant spelling"));
  if (column.values.size() > 100) remark += "So many values need a large budget; group them.";
  return std::string(Trim(remark));
}

void SetBins(const ColumnProfile& profile, const Shape::Range& range, const Notation& notation,
             Column& column) {
  const double scale = std::pow(10.0, column.digits);
  const auto units = [scale](double value) {
    // Rounding outward may double a bound.
    constexpr double kLimit = kMaxUnits / 4.0;
    return static_cast<int64_t>(std::clamp(std::floor(value * scale + 1e-6), -kLimit, kLimit));
  };
  const int64_t least = units(range.least);
  const int64_t most = units(range.most);
  std::vector<int64_t> sample = {least, most};
  for (size_t i = 0; i < profile.sample.size(); ++i) {
    const std::optional<int64_t> value = ParseUnits(profile.sample[i], column, notation);
    if (value) sample.push_back(std::clamp(*value, least, most));
  }
  column.bins = ChooseBins(std::move(sample), least, most, column.type == ColumnType::kDate);
}

void BinNumbers(const ColumnProfile& profile, const Notation& notation, Column& column) {
  const Shape::Range& range = profile.shape.numbers;
  // Binary fractions come with up to 17 digits, of which seven say all that a bin can.
  const double size = std::max({std::abs(range.least), std::abs(range.most), 1e-9});
  const int useful = 7 - static_cast<int>(std::ceil(std::log10(std::min(size, 1e18))));
  column.digits =
      std::min({profile.shape.decimals, std::max(useful, size < 1e12 ? 2 : 0), kMaxDigits});
  column.type = column.digits > 0 ? ColumnType::kDecimal : ColumnType::kInteger;
  SetBins(profile, range, notation, column);
}

/// Numbers such as 930101 are dates only if they use the days of the month as dates do.
bool DigitsAreDates(const ColumnProfile& profile, size_t reading) {
  Column date{.type = ColumnType::kDate};
  std::map<std::string, size_t> days;
  for (size_t i = 0; i < profile.sample.size(); ++i) {
    const auto value = ParseDate(profile.sample[i], kDateReadings[reading]);
    if (value) ++days[FormatUnits(*value, date).substr(8)];
  }
  const Shape::Range& range = profile.shape.dates[reading];
  return days.size() > 12 && range.most - range.least > 31 && range.most - range.least < 150 * 365;
}

/// The place in `kDateReadings` of the way to read this column as dates, if there is one.
std::optional<size_t> ChooseDateReading(const TableProfile& table, size_t position,
                                        const std::string& name) {
  const ColumnProfile& profile = table.columns[position];
  const bool digits = profile.shape.numbers.holds;
  const auto works = [&](size_t reading) {
    return profile.shape.dates[reading].holds && (!digits || DigitsAreDates(profile, reading));
  };
  const std::optional<DateOrder> stated = table.info.notation.date_order;
  if (stated) {
    const size_t reading = std::ranges::find(kDateReadings, stated) - kDateReadings.begin();
    if (!works(reading)) return std::nullopt;
    return works(0) ? 0 : reading;
  }
  if (works(0)) return 0;
  if (digits && works(1)) return 1;
  std::optional<size_t> only;
  for (size_t reading = 1; reading < kDateReadings.size(); ++reading) {
    if (!works(reading)) continue;
    if (only && digits) return std::nullopt;
    if (only) {
      FailInput(
          "{}, column {}: the order of day, month and year in these dates is unclear.\nGive it "
          "with {} dmy, mdy or ymd.",
          table.info.source, Quoted(name), Option("date-order"));
    }
    only = reading;
  }
  return only;
}

bool IsMostlyNumbers(const ColumnProfile& profile, char decimal) {
  size_t numbers = 0;
  for (size_t i = 0; i < profile.sample.size(); ++i) {
    numbers += ParseNumber(profile.sample[i], decimal) ? 1 : 0;
  }
  return !profile.shape.numbers.holds && numbers * 10 > profile.sample.size() * 9;
}

}  // namespace

void SortValues(std::vector<std::string>& values) {
  using Key = std::tuple<bool, double, std::string, std::string>;
  std::vector<Key> keys;
  for (std::string& value : values) {
    const std::optional<Number> number = ParseNumber(value, '.');
    // Each run of digits is preceded by its length, so that "9th" comes before "10th".
    std::string natural;
    const std::string folded = Folded(value);
    for (auto at = folded.begin(); at != folded.end();) {
      const auto end = IsDigit(*at) ? std::find_if_not(at, folded.end(), IsDigit) : at + 1;
      if (IsDigit(*at)) natural += fmt::format("{:03}", end - at);
      natural.append(at, end);
      at = end;
    }
    keys.emplace_back(!number, number ? number->value() : 0, std::move(natural), std::move(value));
  }
  std::ranges::sort(keys);
  for (size_t i = 0; i < keys.size(); ++i) values[i] = std::move(std::get<3>(keys[i]));
}

std::vector<std::string> ChooseMissing(const std::vector<const ColumnProfile*>& columns) {
  std::map<std::string, uint64_t> counts;
  for (const ColumnProfile* column : columns) {
    const Shape& shape = column->shape;
    const bool scalar =
        column->present > 0 &&
        (shape.numbers.holds || std::ranges::any_of(shape.dates, &Shape::Range::holds));
    for (const auto& [blank, count] : column->blanks) {
      const bool may_be_value = blank == "-" || blank == "." || blank == "Na" ||
                                (blank == "NA" && HoldsPlaceCodes(*column));
      if (scalar || !may_be_value) counts[blank] += count;
    }
  }
  std::vector<std::string> missing;
  missing.reserve(counts.size());
  for (const auto& [blank, count] : counts) missing.push_back(blank);
  std::ranges::stable_sort(missing, std::greater(), [&](auto& blank) { return counts.at(blank); });
  if (missing.size() == 1 && missing[0].empty()) missing.clear();
  return missing;
}

std::string DraftColumn(const TableProfile& table, size_t position,
                        const std::vector<std::string>& missing, std::optional<Role> given,
                        Column& column, Monitor& monitor) {
  const ColumnProfile& profile = table.columns[position];
  const Notation& notation = table.info.notation;
  const Storage storage = table.info.columns[position].storage;
  const std::string where = fmt::format("{}, column {}", table.info.source, Quoted(column.name));
  column.role = given.value_or(Role::kProtect);
  if (!column.is_protected()) return "";
  column.nullable = std::ranges::any_of(profile.blanks, [&](const auto& blank) {
    return blank.first.empty() || Contains(missing, blank.first);
  });

  const bool few = HasFewValues(profile);
  const bool declared_dates = storage == Storage::kDate || storage == Storage::kTimestamp;
  const NameHint hint = HintOf(column.name);
  if (profile.present > 0 && (!few || declared_dates) && hint < NameHint::kId) {
    if (const std::optional<size_t> reading = ChooseDateReading(table, position, column.name)) {
      column.type = ColumnType::kDate;
      column.date_order = kDateReadings[*reading];
      SetBins(profile, profile.shape.dates[*reading], notation, column);
      return "";
    }
  }
  if (!few && !profile.shape.numbers.holds && profile.shape.other_mark) {
    FailInput("{}: these numbers do not have \"{}\" as their decimal mark.\nPass {} \"{}\".", where,
              notation.decimal, Option("decimal"), notation.decimal == '.' ? ',' : '.');
  }

  const auto drop = [&](const std::string& why) {
    if (given)
      FailInput("{}: it {}, so it cannot be protected.\nDrop it, or group its values.", where, why);
    column = {.name = column.name, .role = Role::kDrop};
    monitor.Note(fmt::format("{}: dropped, because it {}.", where, why));
    return fmt::format("Dropped, because it {}.", why);
  };
  if (const auto kind = given ? std::nullopt : Unpublishable(column.name, profile, notation)) {
    return drop(IsMostlyNumbers(profile, notation.decimal) && hint == NameHint::kNone
                    ? "mixes many numbers with text (list that under `missing` in a schema)"
                    : fmt::format("looks like {}", *kind));
  }
  const bool labels =
      profile.shape.leading_zero || (hint != NameHint::kNone && profile.shape.decimals == 0 &&
                                     profile.values && profile.values->cells.size() <= kMaxValues);
  if (!few && profile.shape.numbers.holds && !labels) {
    BinNumbers(profile, notation, column);
    return "";
  }
  std::string remark = profile.values ? ListValues(profile, missing, notation.decimal, column) : "";
  if (!profile.values || column.values.size() > kMaxValues)
    return drop("has too many values to list");
  return remark;
}

}  // namespace twofold

#include "output/tables/stat_variable.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "output/tables/output_cells.h"
#include "schema/scalar.h"

namespace twofold {
namespace {

constexpr size_t kMaxSpssLabel = 120;

bool IsTime(Storage storage) { return storage == Storage::kDate || storage == Storage::kTimestamp; }

bool StataCanLabel(const ValueLabel& entry) {
  const auto code = ReadInteger(entry.code);
  return IsTag(entry.code) || (code && std::abs(static_cast<double>(*code)) <= kMaxStataLong);
}

}  // namespace

StatVariable::StatVariable(const OutputColumn& output, Dialect dialect)
    : output_(output), dialect_(dialect), storage_(StorageOf(output)) {
  const Column& column = output.column;
  const ColumnInfo& declared = output.declared;
  UseLabels();
  if (dialect == Dialect::kSpss) missing_ = declared.missing;
  // Text that a typed format declares stays text, even if it looks like numbers.
  const bool typed = declared.dialect != Dialect::kNone;
  if (!labels_.empty() && !column.binned()) {
    numeric_ = declared.type != kStringType;
  } else if (column.is_protected() || typed) {
    numeric_ = storage_ != Storage::kText && storage_ != Storage::kBoolean;
  }

  if (output.as_codes()) {
    ChooseProtectedCodes();
  } else if (column.is_protected()) {
    whole_ = column.type != ColumnType::kDecimal;
    digits_ = column.digits;
    if (!column.bins.empty()) {
      Fit(FormatUnits(column.bins.front(), column));
      Fit(FormatUnits(column.bins.back() - 1, column));
    }
    for (const std::string& code : column.special) Fit(code);
  } else if (storage_ == Storage::kText) {
    for (const ValueLabel& entry : labels_) code_of_cell_.emplace(entry.label, entry.code);
  }
  if (column.is_protected()) ChooseProtectedMissing();
  for (const ValueLabel& entry : labels_) FitCode(entry.code);
}

/// Takes the input's labels if this package can hold them all. Otherwise cells are stored as text.
void StatVariable::UseLabels() {
  const ColumnInfo& declared = output_.declared;
  labels_ = declared.value_labels;
  if (dialect_ == Dialect::kSpss && declared.dialect == Dialect::kStata) {
    std::erase_if(labels_, [](const ValueLabel& entry) { return IsTag(entry.code); });
  }
  const bool fit = std::ranges::all_of(labels_, [&](const ValueLabel& entry) {
    return dialect_ == Dialect::kStata ? declared.type != kStringType && StataCanLabel(entry)
                                       : entry.label.size() <= kMaxSpssLabel;
  });
  if (!fit) labels_.clear();
}

/// Gives each of the schema's values the code that its label had, or else one that is free.
void StatVariable::ChooseProtectedCodes() {
  std::unordered_map<std::string, const ValueLabel*> exact;
  std::unordered_map<std::string, const ValueLabel*> loose;
  for (const ValueLabel& entry : labels_) {
    const bool missing = (numeric_ && IsTag(entry.code)) ||
                         std::ranges::any_of(output_.declared.missing, [&](const auto& range) {
                           return Covers(range, entry.code);
                         });
    if (missing) continue;
    exact.emplace(entry.label, &entry);
    loose.emplace(Folded(entry.label), &entry);
  }
  std::unordered_set<std::string> used;
  const auto assign = [&](const std::string& value, const std::string& code) {
    const bool free = !code_of_cell_.contains(value) && used.insert(code).second;
    if (free) code_of_cell_.emplace(value, code);
    return free;
  };
  const std::vector<std::string>& values = output_.column.values;
  for (const std::string& value : values) {
    if (exact.contains(value)) assign(value, exact[value]->code);
  }
  for (const std::string& value : values) {
    if (const auto key = Folded(value); loose.contains(key)) assign(value, loose[key]->code);
  }
  for (const std::string& value : values) {
    if (!numeric_ || ReadPlainReal(value)) assign(value, value);
  }
  int64_t next = 1;
  for (const std::string& value : values) {
    while (!code_of_cell_.contains(value)) {
      const std::string code = std::to_string(next++);
      if (!assign(value, code)) continue;
      std::erase_if(labels_, [&](const ValueLabel& entry) { return entry.code == code; });
      labels_.push_back({code, value});
      const auto other = output_.column.other;
      has_new_codes_ |= !other || value != values[*other];
    }
    FitCode(code_of_cell_[value]);
  }
}

/// Keeps the missing codes that no released value can have, and only the labels that can appear.
void StatVariable::ChooseProtectedMissing() {
  const Column& column = output_.column;
  std::unordered_set<std::string> codes;
  for (const auto& [cell, code] : code_of_cell_) codes.insert(code);
  const auto in_bins = [&](const MissingRange& range) {
    return ReadReal(range.low).value_or(0) <= high_ && ReadReal(range.high).value_or(0) >= low_;
  };
  std::erase_if(missing_, [&](const MissingRange& range) {
    if (column.binned()) return in_bins(range);
    return std::ranges::any_of(codes, [&](const auto& code) { return Covers(range, code); });
  });
  // Missing is one value here. Of several reasons for it, none can be claimed.
  if (column.nullable && missing_.size() == 1 && missing_[0].low == missing_[0].high &&
      numeric_ == (output_.declared.type != kStringType)) {
    code_of_cell_.emplace("", missing_[0].low);
    codes.insert(missing_[0].low);
    FitCode(missing_[0].low);
  }
  std::erase_if(labels_, [&](const ValueLabel& entry) {
    const bool number = column.binned() && ReadReal(entry.code);
    return !codes.contains(entry.code) && !(number && in_bins({entry.code, entry.code}));
  });
}

std::string StatVariable::CodeOf(std::string_view cell) const {
  std::string code(cell);
  if (const auto known = code_of_cell_.find(code); known != code_of_cell_.end()) {
    return known->second;
  }
  if (output_.declared.dialect == dialect_) {
    if (auto hidden = HiddenCode(cell)) return std::move(*hidden);
  }
  if (const auto instant = numeric_ && IsTime(storage_) ? ReadInstant(cell) : std::nullopt) {
    code.clear();
    SpellReal(FromInstant(*instant, dialect_, storage_), code);
  }
  return code;
}

void StatVariable::Fit(std::string_view cell) { FitCode(CodeOf(cell)); }

void StatVariable::FitCode(const std::string& code) {
  width_ = std::max(width_, code.size());
  if (!numeric_ || code.empty()) return;
  if (IsTag(code) && dialect_ == Dialect::kStata && output_.declared.dialect == dialect_) return;
  const auto number = storage_ == Storage::kReal ? ReadReal(code) : ReadPlainReal(code);
  numeric_ = number.has_value();
  if (!numeric_) return;
  whole_ = whole_ && *number == std::floor(*number);
  low_ = std::min(low_, *number);
  high_ = std::max(high_, *number);
  if (const size_t point = code.find('.'); point != std::string::npos) {
    digits_ = std::max(digits_, code.size() - point - 1);
  }
}

}  // namespace twofold

#include "input/typed/stat_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/typed/schema_codebook.h"
#include "formats/typed/stat_codes.h"
#include "input/column_match.h"
#include "schema/encoder.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// The unit to read a column in. A schema may describe times and periods by their stored numbers.
TimeUnit UnitFor(const ColumnInfo& column, const Column* wanted) {
  const TimeUnit unit = TimeUnitOf(column);
  if (wanted == nullptr || unit < TimeUnit::kTime) return unit;
  const auto lists = [&](auto read) {
    return 2 * std::ranges::count_if(wanted->values, [&](auto& v) { return read(v).has_value(); }) >
           std::ssize(wanted->values);
  };
  if (unit == TimeUnit::kTime && column.dialect == Dialect::kStata) {
    return wanted->type == ColumnType::kDate || wanted->type == ColumnType::kTimestamp ||
                   lists(ReadInstant)
               ? TimeUnit::kTimestamp
               : unit;
  }
  return wanted->numeric() || lists(ReadReal) ? TimeUnit::kNone : unit;
}

std::string WithCode(const ValueLabel& entry) { return entry.label + " (" + entry.code + ")"; }

/// The code of `column` that would be taken for `label` if it had no label itself, or nothing.
std::string CodeSpelledAs(const std::string& label, const ColumnInfo& column) {
  std::string text = Normalized(label);
  if (column.type == kStringType || IsMissingCode(column, text)) return text;
  std::string code;
  if (const auto number = ReadReal(text); number && std::isfinite(*number))
    SpellReal(*number, code);
  return code;
}

/// Lists each code that has a label or is declared missing by itself, with a cell of its own.
void ListCodes(ColumnInfo& column, bool spells_labels) {
  std::map<std::string, ValueLabel> entries;
  for (const ValueLabel& entry : column.value_labels) {
    if (!entry.code.empty() && !Trim(entry.label).empty()) entries.emplace(entry.code, entry);
  }
  for (const auto& [low, high] : column.missing) {
    if (low == high && !low.empty()) entries.emplace(low, ValueLabel{.code = low, .cell = low});
  }
  // For each label, the codes that have it: those that are not missing, and all.
  std::map<std::string, std::pair<size_t, size_t>> uses;
  for (const auto& [code, entry] : entries) {
    auto& [present, all] = uses[Normalized(entry.label)];
    present += IsMissingCode(column, code) ? 0 : 1;
    ++all;
  }
  std::vector<std::string> lookalikes;
  for (auto& [code, entry] : entries) {
    const bool missing = IsMissingCode(column, code);
    if (entry.label.empty() || (!missing && !spells_labels)) continue;
    const auto [present, all] = uses[Normalized(entry.label)];
    entry.cell = (missing ? all : present) > 1 ? WithCode(entry) : entry.label;
    lookalikes.push_back(CodeSpelledAs(entry.cell, column));
  }
  for (const std::string& code : lookalikes) {
    if (code.empty() || (!spells_labels && !IsMissingCode(column, code))) continue;
    ValueLabel& entry = entries.try_emplace(code, ValueLabel{.code = code}).first->second;
    if (entry.label.empty()) entry.cell = code + " (no label)";
  }
  column.value_labels.clear();
  for (auto& [code, entry] : entries) column.value_labels.push_back(std::move(entry));
  std::ranges::sort(column.value_labels, CodeBefore, &ValueLabel::code);
}

/// Where a release to another package changes a missing code, its label ends in the old one.
std::string FormerCode(const std::string& label) {
  const size_t open = label.rfind(" (");
  if (open == std::string::npos || !label.ends_with(')')) return label;
  return label.substr(open + 2, label.size() - open - 3);
}

/// The cells that a schema's own codebook gives the labels of a file.
class DescribedLabels {
 public:
  explicit DescribedLabels(const Column& wanted) {
    if (!wanted.coding.has_codes() || !wanted.bands.empty()) return;
    for (ValueLabel& entry : CodebookOf(wanted).value_labels) {
      if (!entry.label.empty()) entries_[Normalized(entry.label)].push_back(std::move(entry));
    }
  }

  /// Empty if it has none. The label decides, because a file's codes may shift with its data.
  [[nodiscard]] std::string CellOf(const ValueLabel& entry) const {
    const auto found = entries_.find(Normalized(entry.label));
    if (found == entries_.end()) return "";
    const std::vector<ValueLabel>& alike = found->second;
    const auto same = std::ranges::find(alike, entry.code, &ValueLabel::code);
    if (same != alike.end()) return same->cell;
    return alike.size() == 1 && entry.cell == entry.label ? alike[0].cell : "";
  }

 private:
  std::unordered_map<std::string, std::vector<ValueLabel>> entries_;
};

}  // namespace

StatDecoder::StatDecoder(ColumnInfo& column, const Schema* schema, const Column* wanted, bool carry)
    : dialect_(column.dialect),
      unit_(UnitFor(column, wanted)),
      drafting_(schema == nullptr),
      carry_(carry && wanted != nullptr && wanted->role == Role::kKeep) {
  ListCodes(column, /*spells_labels=*/unit_ == TimeUnit::kNone);
  if (wanted != nullptr) FollowSchema(column, *schema, *wanted);
  if (unit_ == TimeUnit::kDate) column.storage = Storage::kDate;
  if (unit_ == TimeUnit::kTimestamp) column.storage = Storage::kTimestamp;
  if (unit_ > TimeUnit::kTimestamp) column.storage = Storage::kText;
  for (const ValueLabel& entry : column.value_labels) {
    if (entry.cell.empty()) {
      // Its code may be declared, as the label of another.
      const bool missing = IsMissingCode(column, entry.code);
      if (missing) cell_of_code_.emplace(entry.code, carry_ ? HideCode(entry.code) : "");
      continue;
    }
    cell_of_code_.emplace(entry.code, entry.cell);
    const bool stored_so =
        entry.cell == entry.code && unit_ == TimeUnit::kNone && !IsTag(entry.code);
    if (!stored_so && !drafting_) column.storage = Storage::kText;
  }
  if (wanted != nullptr) FollowCodes(column, *wanted);
}

void StatDecoder::FollowCodes(ColumnInfo& column, const Column& wanted) {
  if (wanted.coding.codes.empty() || !wanted.bands.empty()) return;
  const bool bare =
      std::ranges::all_of(column.value_labels, [](auto& entry) { return entry.label.empty(); });
  for (const ValueLabel& entry : CodebookOf(wanted).value_labels) {
    if (entry.cell.empty() || Declares(entry.code) || !(bare || entry.label.empty())) continue;
    const auto own = std::ranges::find(column.value_labels, entry.code, &ValueLabel::code);
    if (own != column.value_labels.end() && !own->label.empty()) continue;
    cell_of_code_[entry.code] = entry.cell;
    column.storage = Storage::kText;
  }
}

void StatDecoder::RefuseLabelsLikeCodes(const ColumnInfo& column) const {
  for (const ValueLabel& entry : column.value_labels) {
    if (entry.label.empty() || IsMissingCode(column, entry.code) || !Declares(entry.cell) ||
        LooseSpelling(entry.cell) == LooseSpelling(entry.code)) {
      continue;
    }
    if (!Declares(entry.code) && !ReadReal(Trim(entry.cell))) continue;
    FailInput(
        "column {}: the schema's `values` could be this column's codes or its labels.\nAdd "
        "`value_labels` if they are the codes, or `codes` if they are the labels.",
        Named(column.name));
  }
}

bool StatDecoder::Declares(const std::string& cell) const {
  return !declared_.empty() && declared_.contains(LooseSpelling(cell));
}

void StatDecoder::FollowSchema(ColumnInfo& column, const Schema& schema, const Column& wanted) {
  for (const std::string& text : DeclaredSpellings(wanted)) declared_.insert(LooseSpelling(text));
  declared_.erase("");
  const auto is_missing_number = [&](const std::string& cell) {
    return ReadReal(cell) && IsMissingCode(column, cell);
  };
  shows_missing_ =
      wanted.role != Role::kDrop &&
      std::ranges::any_of(wanted.binned() ? wanted.special : wanted.values, is_missing_number);
  std::vector<ValueLabel>& entries = column.value_labels;
  const auto count = [&](std::string ValueLabel::* part) {
    return std::ranges::count_if(entries,
                                 [&](auto& e) { return !e.label.empty() && Declares(e.*part); });
  };
  // "1" may be one code and the label of another, so the whole column leans one way.
  const Coding& coding = wanted.coding;
  const bool stated = wanted.binned() || !coding.codes.empty() || !coding.labels.empty();
  const bool by_codes = stated ? wanted.binned() || coding.codes.empty()
                               : count(&ValueLabel::code) > count(&ValueLabel::cell);
  // One person's label can tip that count, which must not change how the others are read.
  if (by_codes && !stated && wanted.role != Role::kDrop) RefuseLabelsLikeCodes(column);
  const DescribedLabels described(wanted);
  const auto usual = by_codes ? &ValueLabel::code : &ValueLabel::cell;
  std::unordered_set<std::string> taken;
  for (const ValueLabel& entry : entries) {
    if (!entry.label.empty()) taken.insert(LooseSpelling(entry.*usual));
  }
  std::unordered_set<std::string> blanks;
  for (const std::string& text : schema.missing) blanks.insert(LooseSpelling(text));

  for (ValueLabel& entry : entries) {
    if (entry.cell.empty()) continue;
    if (std::string cell = described.CellOf(entry); !cell.empty()) {
      entry.cell = std::move(cell);
      continue;
    }
    const bool missing = IsMissingCode(column, entry.code);
    const auto fits = [&](const std::string& other) {
      // Among codes, a label that is a number would pass for the code of that number.
      const bool clear = missing || !by_codes || !ReadReal(Trim(other));
      return clear && Declares(other) && !taken.contains(LooseSpelling(other));
    };
    std::vector<std::string> others = {entry.cell, entry.code, WithCode(entry)};
    if (missing) others.push_back(FormerCode(entry.label));
    const bool blank = wanted.coded() && (blanks.contains(LooseSpelling(entry.cell)) ||
                                          blanks.contains(LooseSpelling(entry.code)));
    const auto other = std::ranges::find_if(others, fits);
    if (Declares(entry.*usual) || (other == others.end() && !missing && !blank)) {
      entry.cell = entry.*usual;
    } else if (other != others.end()) {
      entry.cell = *other;
    } else if (missing) {
      entry.cell.clear();
      joins_missing_ |= wanted.role != Role::kDrop && !carry_ && !blank;
    } else if (!blanks.contains(LooseSpelling(entry.cell))) {
      entry.cell = entry.code;
    }
  }
}

void StatDecoder::Decode(std::string& code, double number, bool missing) const {
  if (const auto known = cell_of_code_.find(code); known != cell_of_code_.end()) {
    code = known->second;
  } else if (missing) {
    if (!drafting_ && !Declares(code)) code = carry_ ? HideCode(code) : "";
  } else if (unit_ != TimeUnit::kNone) {
    code.clear();
    SpellStoredTime(number, dialect_, unit_, code);
  }
}

std::vector<const Column*> WantedColumns(const Schema* schema, const TableInfo& table) {
  std::vector<const Column*> wanted(table.columns.size());
  if (schema == nullptr) return wanted;
  if (schema->columns.empty() && !schema->rest) {
    // A public table is copied as kept columns are.
    static const Column kept{.role = Role::kKeep};
    std::ranges::fill(wanted, &kept);
    return wanted;
  }
  const std::vector<std::optional<size_t>> positions = FindColumns(*schema, table);
  for (size_t c = 0; c < positions.size(); ++c) {
    if (positions[c]) wanted[*positions[c]] = &schema->columns[c];
  }
  return wanted;
}

void NoteMissingCodes(const TableInfo& table, std::span<const StatDecoder> decoders,
                      std::span<const size_t> columns, bool carry, const NoteTaker& note) {
  const auto tell = [&](bool (StatDecoder::*which)() const, std::string_view fate) {
    const auto first = std::ranges::find_if(decoders, which);
    if (first == decoders.end()) return;
    const size_t others = std::ranges::count_if(decoders, which) - 1;
    note(In(table.source), Say("missing codes of {}{} are read as {}",
                               table.Called(columns[first - decoders.begin()]),
                               others == 0 ? "" : " and of " + Counted(others, "other"), fate));
  };
  tell(&StatDecoder::joins_missing,
       "plain missing.\nTo keep them apart, list them in the schema's `values` or `special`.");
  if (carry) return;
  tell(&StatDecoder::shows_missing,
       "the numbers that the schema lists.\nOnly a release to SPSS or Stata marks them as missing, "
       "if they are in `missing_codes`.");
}

}  // namespace twofold

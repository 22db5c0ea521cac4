#include "inspect/draft/copy_codebook.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "formats/typed/stat_times.h"

namespace twofold {
namespace {

/// A code for a value that the file lacks, such as "Other". It is not `taken`, and not missing.
std::string UnusedCode(const ColumnInfo& declared, std::unordered_set<std::string>& taken) {
  const auto most = static_cast<int64_t>(taken.size() + kMaxValues);
  for (const int64_t sign : {1, -1}) {
    for (int64_t size = 1; size <= most; ++size) {
      std::string code = std::to_string(sign * size);
      if (!IsMissingCode(declared, code) && taken.insert(code).second) return code;
    }
  }
  return *taken.insert(std::to_string(most + 1)).first;
}

std::vector<std::string> CodesOfValues(const ColumnInfo& declared, const Column& column) {
  std::unordered_map<std::string, std::string> code_of_cell;
  std::unordered_set<std::string> taken(column.values.begin(), column.values.end());
  for (const ValueLabel& entry : declared.value_labels) {
    code_of_cell.emplace(Normalized(entry.cell), entry.code);
    taken.insert(entry.code);
  }
  const bool timed = TimeUnitOf(declared) != TimeUnit::kNone;
  std::vector<std::string> codes;
  for (const std::string& value : column.values) {
    const auto known = code_of_cell.find(value);
    const bool own = declared.type == kStringType || IsTag(value) || ReadPlainReal(value) ||
                     (timed && std::ranges::any_of(value, IsDigit));
    codes.push_back(known != code_of_cell.end() ? known->second
                    : own                       ? value
                                                : UnusedCode(declared, taken));
  }
  return codes;
}

}  // namespace

void CopyCodebook(const ColumnInfo& declared, Column& column) {
  if (!IsPackage(declared.dialect) || !column.is_protected()) return;
  const bool texts = declared.type == kStringType;
  const std::vector<std::string> cells = ListedCells(column);
  const std::vector<std::string> codes = column.binned() ? cells : CodesOfValues(declared, column);
  const auto is_number = [](const std::string& code) { return ReadPlainReal(code).has_value(); };
  const bool stays_text = texts && !column.binned() && !std::ranges::all_of(codes, is_number);

  Coding& coding = column.coding = {.measure = declared.measure};
  if (codes != cells || stays_text) coding.codes = codes;
  for (const MissingRange& range : declared.missing) {
    const bool finite = is_number(range.low) || is_number(range.high);
    if (finite || (stays_text && !Trim(range.low).empty())) coding.missing.push_back(range);
  }
  std::unordered_map<std::string, std::string> implied;
  for (size_t i = 0; i < cells.size(); ++i)
    implied[codes[i]] = codes[i] == cells[i] ? "" : cells[i];
  for (const ValueLabel& entry : declared.value_labels) {
    const auto listed = implied.find(entry.code);
    const bool differs = listed != implied.end()
                             ? listed->second != Normalized(entry.label)
                             : !entry.label.empty() && !coding.missing.empty() &&
                                   IsMissingCode(declared, entry.code);
    if (differs) coding.labels.emplace_back(entry.code, entry.label);
  }
  std::ranges::sort(coding.labels);
}

}  // namespace twofold

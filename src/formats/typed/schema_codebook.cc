#include "formats/typed/schema_codebook.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "formats/typed/stat_codes.h"

namespace twofold {
namespace {

bool IsNumberOrTag(const std::string& code) { return IsTag(code) || ReadPlainReal(code); }

/// 1, 2, 3 and so on. A tag keeps its code, and so does a number that the schema calls missing or
/// gives a label.
std::vector<std::string> NumberedCodes(const std::vector<std::string>& cells,
                                       const std::vector<MissingRange>& missing,
                                       const std::map<std::string, std::string>& labels) {
  std::unordered_set<std::string> own;
  for (const std::string& cell : cells) {
    const auto covers = [&](const MissingRange& range) { return Covers(range, cell); };
    const bool named = labels.contains(cell) || std::ranges::any_of(missing, covers);
    if (IsTag(cell) || (named && ReadPlainReal(cell))) own.insert(cell);
  }
  std::vector<std::string> codes = cells;
  int64_t next = 1;
  for (std::string& code : codes) {
    if (own.contains(code)) continue;
    while (own.contains(std::to_string(next))) ++next;
    code = std::to_string(next++);
  }
  return codes;
}

}  // namespace

ColumnInfo CodebookOf(const Column& column, bool timed) {
  const Coding& coding = column.coding;
  const std::vector<std::string> cells = ListedCells(column);
  const bool drawn = column.binned() && column.bands.empty();
  std::map<std::string, std::string> labels(coding.labels.begin(), coding.labels.end());
  std::vector<std::string> codes = coding.codes;
  const bool texts = !timed && !drawn && !std::ranges::all_of(codes, IsNumberOrTag);
  if (codes.empty()) {
    const bool own = timed || drawn || std::ranges::all_of(cells, IsNumberOrTag);
    codes = own ? cells : NumberedCodes(cells, coding.missing, labels);
  }

  ColumnInfo book{.name = column.name,
                  .dialect = coding.missing.empty() ? Dialect::kStata : Dialect::kSpss,
                  .type = std::string(texts ? kStringType : "double"),
                  .missing = coding.missing};
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto given = labels.extract(codes[i]);
    const bool own = codes[i] == cells[i];
    std::string label = given ? given.mapped() : own ? "" : cells[i];
    if (own && label.empty() && !IsMissingCode(book, codes[i])) continue;
    book.value_labels.push_back({codes[i], std::move(label), cells[i]});
  }
  for (auto& [code, label] : labels) book.value_labels.push_back({code, std::move(label)});
  std::ranges::stable_sort(book.value_labels, CodeBefore, &ValueLabel::code);
  // Only SAS has this tag.
  if (coding.missing.empty() && std::ranges::count(codes, "._") > 0) book.dialect = Dialect::kSas;
  return book;
}

}  // namespace twofold

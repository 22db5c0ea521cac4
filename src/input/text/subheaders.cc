#include "input/text/subheaders.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "input/text/row_evidence.h"

namespace twofold {
namespace {

/// Qualtrics ends its header with such a row. Columns that were added later have no id.
bool IsImportIds(const SampleRow& row) {
  const size_t ids = std::ranges::count_if(row.cells, [](const std::string& cell) {
    return Trim(cell).starts_with("{\"ImportId\":") || Trim(cell).starts_with("{'ImportId':");
  });
  return ids > 0 && 2 * ids >= Filled(row);
}

/// The rows that are people whatever the first ones are, or else the last if it is below `r`.
std::span<const SampleRow> PeopleBelow(std::span<const SampleRow> rows, size_t r) {
  return rows.subspan(std::max(r + 1, std::min(1 + kMaxSubheaders, rows.size() - 1)));
}

/// "Start Date" and "StartDate" are the same words.
std::string Letters(std::string_view cell) {
  std::string letters = Folded(cell);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '_'; });
  return letters;
}

/// Whether most of row `r` is questions, or spells the names out, and none of it recurs below.
bool AsksQuestions(std::span<const SampleRow> rows, size_t r) {
  size_t questions = 0;
  size_t echoes = 0;
  for (size_t place = 0; place < rows[r].cells.size(); ++place) {
    const std::string_view cell = CellAt(rows[r], place);
    const bool asks = cell.find('?', 1) != cell.npos && cell.find(' ') != cell.npos;
    if (asks || cell.ends_with("？") || cell == "Response" || cell == "Open-Ended Response") {
      ++questions;
    } else if (!cell.empty() && Letters(cell) == Letters(CellAt(rows[0], place))) {
      ++echoes;
    }
  }
  if (questions + echoes == 0) return false;
  const Likeness likeness = Compare(rows[r], PeopleBelow(rows, r));
  // Two people may well have the same cells, so echoes alone show nothing.
  if (likeness.alike > 0 || (questions == 0 && likeness.units == 0)) return false;
  const size_t signs = questions + echoes + likeness.unlike;
  return signs > 1 && 2 * signs > Filled(rows[r]);
}

size_t CountWorded(std::span<const SampleRow> rows) {
  const size_t most = std::min(kMaxSubheaders, rows.size() - 1);
  for (size_t r = most; r > 0; --r) {
    if (IsImportIds(rows[r])) return r;
  }
  size_t count = 0;
  while (count < most && AsksQuestions(rows, count + 1)) ++count;
  return count;
}

size_t CountUnlike(std::span<const SampleRow> rows, size_t width) {
  size_t count = CountWorded(rows);
  for (; count < kMaxSubheaders && count + 2 < rows.size(); ++count) {
    const SampleRow& row = rows[count + 1];
    const Likeness likeness = Compare(row, PeopleBelow(rows, count + 1));
    // Nothing in it may resemble the rows below, and most of it must stand out.
    const bool questions = likeness.unlike >= 3 && 2 * likeness.unlike > Filled(row);
    const bool units = likeness.units > 0 && likeness.units == Filled(row) && width > 1;
    if (likeness.alike > 0 || !(questions || units) || row.cells.size() < width) break;
  }
  return count;
}

/// What `count` finds among the rows that are not blank, with the blank ones above them added.
template <typename Count>
size_t PastBlanks(std::span<const SampleRow> rows, Count count) {
  const auto is_blank = [](const SampleRow& row) { return Extent(row) == 0; };
  if (std::ranges::none_of(rows.first(std::min(rows.size(), 1 + kMaxSubheaders)), is_blank)) {
    return count(rows);
  }
  std::vector<SampleRow> filled;
  std::ranges::remove_copy_if(rows, std::back_inserter(filled), is_blank);
  const uint64_t last = filled[count(filled)].position;
  return std::ranges::find(rows, last, &SampleRow::position) - rows.begin();
}

}  // namespace

size_t CountSurveyRows(std::span<const SampleRow> rows) { return PastBlanks(rows, CountWorded); }

size_t CountSubheaders(std::span<const SampleRow> rows, size_t width) {
  return PastBlanks(rows,
                    [width](std::span<const SampleRow> some) { return CountUnlike(some, width); });
}

}  // namespace twofold

#include "input/text/footer.h"

#include <algorithm>

#include "input/text/row_evidence.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// A sentence alone on its line. A row that was cut short is one word, or is not set apart.
bool IsNote(const SampleRow& row) {
  const std::string_view text = CellAt(row, 0);
  return Extent(row) == 1 && text.find_first_of(" :") != std::string_view::npos &&
         text.find_first_of("\r\n") == std::string_view::npos;
}

}  // namespace

bool TotalsStandOut(std::span<const SampleRow> body, const Schema* schema) {
  if (std::ranges::count_if(body, IsTotal) > 1) return false;
  if (schema == nullptr || schema->columns.empty()) return true;
  return std::ranges::none_of(DeclaredSpellings(schema->columns[0]), [](const std::string& value) {
    return IsTotal({.cells = {value, "0"}});
  });
}

size_t FindFooter(std::span<const SampleRow> rows, size_t width, bool totals) {
  if (width < 2) return rows.size();
  size_t footer = rows.size();
  // The first of the notes that still lack a blank row above them.
  size_t notes = footer;
  for (size_t r = rows.size(); r-- > 0;) {
    if (Extent(rows[r]) == 0) {
      footer = notes;
    } else if (IsComment(rows[r]) && rows[r].cells.size() < width && notes == footer) {
      footer = notes = r;
    } else if (IsNote(rows[r])) {
      notes = r;
    } else {
      return totals && IsTotal(rows[r]) ? r : footer;
    }
  }
  return footer;
}

}  // namespace twofold

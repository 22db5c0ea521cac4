#include "verbs/names_like_cells.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/spelling.h"
#include "input/text/row_evidence.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

bool IsWordByte(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
}

/// What is left of a word after a reader has made a valid name of it.
std::string Skeleton(std::string_view word) {
  std::string skeleton;
  std::ranges::copy_if(word, std::back_inserter(skeleton), IsWordByte);
  return skeleton;
}

/// The cell that a reader may have made this name from, which is empty for a blank one. pandas, R,
/// polars and Stata number blank and repeated cells, and put a sign before a leading digit.
std::string_view CellBehind(std::string_view name, const std::set<std::string_view>& names) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (const std::string_view mark : {"Unnamed: ", "...", "_duplicated_", ".", "_"}) {
    if (stem == name || !stem.ends_with(mark)) continue;
    const std::string_view base = stem.substr(0, stem.size() - mark.size());
    if (mark.size() == 1 && !names.contains(base)) continue;
    if (base == "X") return "";
    name = base;
    break;
  }
  const bool prefixed = name.size() > 1 && (name[0] == 'X' || name[0] == '_') &&
                        (IsDigit(name[1]) || !IsWordByte(name[1]));
  return name.substr(prefixed ? 1 : 0);
}

/// Whether a cell is a number, a date or a time, whatever has become of its punctuation.
bool IsMadeOfDigits(std::string_view cell) {
  const std::string skeleton = Skeleton(cell);
  return !skeleton.empty() && IsDigit(skeleton[0]) &&
         skeleton.find_first_not_of("0123456789TZEe") == std::string::npos;
}

/// Whether the numbers among the cells count columns or years: 0, 1, 2 or 2010, 2015, 2020.
bool IsNumbering(std::span<const std::string_view> cells) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells) {
    if (!IsMadeOfDigits(cell)) continue;
    numbers.push_back(ReadReal(cell).value_or(NAN));
  }
  if (numbers.empty()) return false;
  const auto all_steps = [&](auto fits) {
    const auto breaks = [&](double one, double next) { return !fits(next - one); };
    return std::ranges::adjacent_find(numbers, breaks) == numbers.end();
  };
  // A third of the columns may have been taken out of a count.
  const bool counts = (numbers[0] == 0 || numbers[0] == 1) &&
                      all_steps([](double step) { return step == 1 || step == 2; }) &&
                      numbers.back() - numbers[0] <= 1.5 * static_cast<double>(numbers.size() - 1);
  const auto is_first = [&](double step) { return step != 0 && step == numbers[1] - numbers[0]; };
  return counts || (numbers.size() > 2 && all_steps(is_first));
}

/// Whether a column holds one word or nothing, apart from the stand-in for rare values.
bool IsTicked(const Column& column) {
  const auto is_own = [](const std::string& value) { return Folded(Skeleton(value)) != "other"; };
  return column.nullable && std::ranges::count_if(column.values, is_own) == 1;
}

/// Whether a cell is among a category's values. Stata puts the names that it imports in lower case,
/// and every reader does so with the values true and false.
bool IsAmong(std::string_view cell, const Column& column, Dialect dialect) {
  const std::optional<double> number = IsMadeOfDigits(cell) ? ReadReal(cell) : std::nullopt;
  return std::ranges::any_of(column.values, [&](const std::string& value) {
    if (number) return number == ReadReal(value);
    const bool any_case = dialect == Dialect::kStata || value == "true" || value == "false";
    return any_case ? Folded(Skeleton(cell)) == Folded(Skeleton(value))
                    : Skeleton(cell) == Skeleton(value);
  });
}

/// How the names of a frame or typed file compare with the columns that would be published.
Likeness LikenessOfNames(const Schema& schema, size_t listed, const TableInfo& info) {
  std::set<std::string_view> names;
  for (const ColumnInfo& column : info.columns) names.insert(column.name);
  std::vector<std::string_view> cells;
  cells.reserve(info.columns.size());
  for (const ColumnInfo& column : info.columns) cells.push_back(CellBehind(column.name, names));
  const bool numbered = IsNumbering(cells);
  Likeness likeness;
  size_t ticks = 0;
  const std::vector<std::optional<size_t>> places = FindColumns(schema, info);
  for (size_t c = listed; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (!column.is_protected() || !places[c]) continue;
    const std::string_view cell = cells[*places[c]];
    if (numbered && IsMadeOfDigits(cell)) continue;
    if (cell.empty()) {
      // A first column without a name holds the numbers of the rows.
      if (*places[c] > 0) ++likeness.alike;
    } else if (column.binned() && IsMadeOfDigits(cell)) {
      ++likeness.alike;
    } else if (column.binned()) {
      if (!IsPlaceholder(cell) && !IsPlaceholder(Skeleton(cell))) likeness.unlike += 2;
    } else if (!IsAmong(cell, column, info.columns[0].dialect)) {
      ++likeness.unlike;
    } else {
      ++(cell == column.name && IsTicked(column) ? ticks : likeness.alike);
    }
  }
  // The one value of a ticked answer is often its name, so it counts only if nothing shows a
  // header.
  if (likeness.unlike == 0) likeness.alike += ticks;
  return likeness;
}

}  // namespace

void RefuseNamesLikeCells(const Schema& schema, size_t listed, const TableInfo& info) {
  if (info.columns[0].dialect != Dialect::kNone) {
    // It may have been made from a file without a header.
    if (!LikenessOfNames(schema, listed, info).like_person()) return;
    FailInput(In(info.source),
              "the names of the columns look like a person's cells, and would be published "
              "unprotected.\nIf the table came from a file without a header, read that again with "
              "its first row as a person.\nIf they are the columns' names, pass {}.",
              Option("header"));
  }
  for (size_t c = listed; c < schema.columns.size(); ++c) {
    Column strict = schema.columns[c];
    if (!strict.is_protected()) continue;
    // The stand-in for rare values is no cell.
    if (strict.other && !strict.binned() && Folded(strict.name) == "other") continue;
    strict.other.reset();
    if (!Encoder(strict, schema.missing, info.notation).Encode(strict.name)) continue;
    FailInput(
        In(info.source),
        "the first row looks like a person, since column {} holds cells like its name. As a "
        "header it would be published unprotected.\nPass {} if it is a person.\nIf it names the "
        "columns, pass {}.",
        *FindColumns(schema, info)[c] + 1, Option("no-header"), Option("header"));
  }
}

}  // namespace twofold

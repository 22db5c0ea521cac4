#include "verbs/names_like_cells.h"

#include <algorithm>
#include <cmath>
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
  return !skeleton.empty() && std::ranges::all_of(skeleton, IsDigit);
}

/// Whether the numbers among the cells count columns or years: 0, 1, 2 or 2010, 2015, 2020.
bool IsNumbering(std::span<const std::string_view> cells) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells) {
    if (!IsMadeOfDigits(cell)) continue;
    numbers.push_back(ReadReal(cell).value_or(NAN));
  }
  if (numbers.empty()) return false;
  // One or two numbers show no pattern, unless they begin a count.
  const bool few = numbers.size() < 3;
  if (few && numbers[0] != 0 && numbers[0] != 1) return false;
  const double step = few ? 1 : numbers[1] - numbers[0];
  const auto breaks = [&](double one, double next) { return next - one != step; };
  return step != 0 && std::ranges::adjacent_find(numbers, breaks) == numbers.end();
}

/// Whether a column holds one word or nothing, apart from the stand-in for rare values.
bool IsTicked(const Column& column) {
  const auto is_own = [](const std::string& value) { return Folded(Skeleton(value)) != "other"; };
  return column.nullable && std::ranges::count_if(column.values, is_own) == 1;
}

/// Adds what one name, read as a `cell`, says beside the values that were found in its column.
void Weigh(std::string_view cell, const Column& column, bool any_case, Likeness& likeness) {
  const auto form = [&](std::string_view word) {
    return any_case ? Folded(Skeleton(word)) : Skeleton(word);
  };
  const auto is_value = [&](const std::string& value) {
    return IsMadeOfDigits(cell) && ReadReal(cell) ? ReadReal(cell) == ReadReal(value)
                                                  : form(cell) == form(value);
  };
  if (column.binned()) {
    if (IsMadeOfDigits(cell)) {
      ++likeness.alike;
    } else if (!IsPlaceholder(cell) && !IsPlaceholder(Skeleton(cell))) {
      likeness.unlike += 2;
    }
  } else if (std::ranges::none_of(column.values, is_value)) {
    ++likeness.unlike;
  } else if (cell != column.name || !IsTicked(column)) {
    // The one value of a ticked answer is often its name, and so says nothing.
    ++likeness.alike;
  }
}

/// How the names of a frame or typed file compare with the columns that would be published.
Likeness LikenessOfNames(std::span<const Column> found, const TableInfo& info) {
  std::set<std::string_view> names;
  for (const ColumnInfo& column : info.columns) names.insert(column.name);
  std::vector<std::string_view> cells;
  cells.reserve(info.columns.size());
  for (const ColumnInfo& column : info.columns) cells.push_back(CellBehind(column.name, names));
  const bool numbered = IsNumbering(cells);
  Likeness likeness;
  for (const Column& column : found) {
    const std::string_view cell = CellBehind(column.name, names);
    if (!column.is_protected() || (numbered && IsMadeOfDigits(cell))) continue;
    if (!cell.empty()) {
      // Stata puts the names that it imports in lower case.
      Weigh(cell, column, info.columns[0].dialect == Dialect::kStata, likeness);
    } else if (column.name != info.columns[0].name) {
      // A first column without a name holds the numbers of the rows.
      ++likeness.alike;
    }
  }
  return likeness;
}

}  // namespace

void RefuseNamesLikeCells(const Schema& schema, size_t listed, const TableInfo& info) {
  if (info.columns[0].dialect != Dialect::kNone) {
    // It may have been made from a file without a header.
    if (!LikenessOfNames(std::span(schema.columns).subspan(listed), info).like_person()) return;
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

#include "verbs/names_like_cells.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/spelling.h"
#include "schema/encoder.h"

namespace twofold {
namespace {

/// Whether most categories of words hold their own name. One with a single word does not count,
/// since the one value of a ticked answer is often its name.
bool NamedLikeTheirWords(std::span<const Column> found) {
  const auto is_word = [](const std::string& value) {
    return value.find_first_not_of("0123456789+-.") != std::string::npos &&
           Folded(value) != "other";
  };
  size_t worded = 0;
  size_t alike = 0;
  for (const Column& column : found) {
    if (!column.is_protected() || std::ranges::count_if(column.values, is_word) < 2) continue;
    ++worded;
    if (is_word(column.name) && FindName(column.name, column.values)) ++alike;
  }
  return 2 * alike > worded;
}

/// Whether numbers run as the names of columns do: like positions, years or questions.
bool IsNumbering(const std::vector<double>& numbers) {
  // A person's few cells are often in order by chance, but seldom close together too.
  constexpr size_t kFew = 3;
  constexpr double kLongestStep = 10;
  if (numbers.size() < 2) return true;
  const auto count = static_cast<double>(numbers.size());
  const auto [least, most] = std::ranges::minmax(numbers);
  if (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater()))
    return numbers.size() > kFew || most - least <= kLongestStep * (count - 1);
  // Numbered columns may have been put in another order.
  return most - least < 2 * count &&
         std::ranges::all_of(numbers, [](double number) { return number == std::floor(number); });
}

/// Whether at least half of the published names are numbers, which are no numbering.
bool NamedByStrayNumbers(std::span<const Column> found) {
  std::vector<double> numbers;
  size_t published = 0;
  for (const Column& column : found) {
    if (column.role == Role::kDrop) continue;
    ++published;
    // R puts an X before a name that begins with a digit.
    const auto number =
        ReadReal(std::string_view(column.name).substr(column.name.starts_with('X')));
    if (number && std::isfinite(*number)) numbers.push_back(*number);
  }
  return 2 * numbers.size() >= published && !IsNumbering(numbers);
}

}  // namespace

void RefuseNamesLikeCells(const Schema& schema, size_t listed, const TableInfo& info) {
  if (info.columns[0].dialect != Dialect::kNone) {
    // It may have been made from a file without a header.
    const auto found = std::span(schema.columns).subspan(listed);
    if (!NamedLikeTheirWords(found) && !NamedByStrayNumbers(found)) return;
    FailInput(In(info.source),
              "the names of the columns look like a person's cells, and would be published "
              "unprotected.\nIf the table came from a file without a header, read that again with "
              "its first row as a person.\nOtherwise rename the columns, or describe them in a "
              "schema.");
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

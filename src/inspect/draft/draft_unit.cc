#include "inspect/draft/draft_unit.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/message.h"
#include "base/names.h"
#include "base/text.h"
#include "base/text_index.h"
#include "input/linked/key_reader.h"
#include "input/raw_encoder.h"
#include "inspect/draft/row_bound.h"
#include "schema/linked/linked_schema.h"
#include "schema/toml_text.h"

namespace twofold {
namespace {

/// The first so many units are looked at.
constexpr size_t kMostUnits = 5000;

/// What one column does from row to row of those units.
struct Course {
  /// For each unit.
  std::vector<Code> last;
  /// For each code.
  std::vector<size_t> in_first;
  std::vector<size_t> in_later;
  size_t rises = 0;
  size_t falls = 0;
};

struct Courses {
  std::vector<Course> columns;
  size_t units = 0;
  size_t steps = 0;
};

Courses Follow(const TableSource& source, const Schema& drafted, const Unit& unit) {
  const std::unique_ptr<TableReader> reader = source.open(nullptr);
  const RawEncoder encoder(drafted, reader->info());
  KeyReader key(PositionsOf(unit.id, reader->info()), drafted.missing);
  TextIndex keys;
  Courses courses;
  for (const Column& column : drafted.columns) {
    const bool followed =
        column.is_protected() && !column.time_of && !FindName(column.name, unit.id);
    const std::vector<size_t> none(followed ? column.size() : 0);
    courses.columns.push_back({{}, none, none});
  }
  for (CellBlock block; reader->Next(block);) {
    std::optional<RawBatch> raw;
    for (size_t row = 0; row < block.rows; ++row) {
      const std::optional<std::string_view> text = key.Read(block, row);
      if (!text || (keys.size() == kMostUnits && !keys.Find(*text))) continue;
      if (!raw) raw.emplace(encoder.Encode(block));
      const uint32_t number = keys.Add(*text);
      const bool is_first = number == courses.units;
      ++(is_first ? courses.units : courses.steps);
      for (size_t c = 0; c < courses.columns.size(); ++c) {
        Course& course = courses.columns[c];
        if (course.in_first.empty()) continue;
        const Code code = raw->codes().columns[c][row];
        if (is_first) course.last.push_back(code);
        ++(is_first ? course.in_first : course.in_later)[code];
        course.rises += code > course.last[number] ? 1 : 0;
        course.falls += code < std::exchange(course.last[number], code) ? 1 : 0;
      }
    }
  }
  return courses;
}

std::string ListOf(const std::vector<std::string>& names) {
  std::vector<std::string> quoted(names.size());
  std::ranges::transform(names, quoted.begin(),
                         [](const std::string& name) { return Quoted(name); });
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

/// Lines for `shared`, `order_by` and `first`, where they hold in all but one case of a hundred.
std::string Suggest(const Courses& courses, const Schema& drafted, size_t min_count) {
  std::vector<std::string> shared;
  std::optional<size_t> order_by;
  std::string first;
  for (size_t c = 0; c < courses.columns.size() && courses.steps >= min_count; ++c) {
    const Course& course = courses.columns[c];
    const Column& column = drafted.columns[c];
    if (course.in_first.size() < 2) continue;
    const size_t commonest = std::ranges::max_element(course.in_first) - course.in_first.begin();
    const size_t unlike = courses.units - course.in_first[commonest];
    // A column that nearly everybody has the same value in agrees by chance.
    if (100 * (course.rises + course.falls) * courses.units < courses.steps * unlike)
      shared.push_back(column.name);
    const size_t wanted = column.binned() ? courses.steps / 4 : courses.steps - courses.steps / 100;
    if (100 * course.falls <= courses.steps && course.rises >= wanted &&
        column.size() <= kMostOrderedCodes &&
        (!order_by || course.rises > courses.columns[*order_by].rises)) {
      order_by = c;
    } else if (100 * (unlike + course.in_later[commonest]) <= courses.units &&
               commonest < column.values.size()) {
      first = fmt::format("first = {{ {} = [{}] }}\n", Quoted(column.name),
                          Quoted(column.values[commonest]));
    }
  }
  return (shared.empty() ? "" : fmt::format("shared = {}\n", ListOf(shared))) +
         (order_by ? fmt::format("order_by = {}\n", Quoted(drafted.columns[*order_by].name)) : "") +
         first;
}

std::string Commented(std::string_view lines) {
  std::string text;
  for (size_t from = 0; from < lines.size();) {
    const size_t end = lines.find('\n', from) + 1;
    text.append("# ").append(lines.substr(from, end - from));
    from = end;
  }
  return text;
}

}  // namespace

std::string DraftUnit(const TableSource& source, const Schema& drafted, const Unit& unit,
                      bool named, size_t min_count, Monitor& monitor) {
  const std::vector<uint64_t> counts = RowsOfEachKey(source, unit.id, drafted.missing, monitor);
  const size_t bound = unit.max_rows.value_or(RoundRowBound(counts, min_count));
  Note(
      monitor, "{}{} of {} have more than {}.",
      named
          ? ""
          : "an id repeats, so the draft proposes a [unit]. Accept it, or set `rows_are_people`.\n",
      counts.end() - std::ranges::upper_bound(counts, bound),
      Counted(counts.size(), "person", "people"), Counted(bound, "row"));
  const std::string keys =
      fmt::format("[unit]\nname = \"person\"\nid = {}\nmax_rows = {}\n", ListOf(unit.id), bound);
  const std::string suggested =
      Commented(Suggest(Follow(source, drafted, unit), drafted, min_count));
  if (named) {
    return "\n" +
           TomlComment(
               "One epsilon covers all rows with the same id. Its name may be another, such as "
               "\"household\".") +
           keys +
           (suggested.empty()
                ? ""
                : TomlComment("Read from the data: these hold for nearly every unit.") + suggested);
  }
  return "\n" +
         TomlComment(
             "Read from the data: an id repeats. If its rows are one person's or one household's, "
             "remove the marks before the next lines, and one epsilon covers them all.") +
         Commented(keys) + suggested;
}

}  // namespace twofold

#include "privacy/mechanism/records.h"

#include <algorithm>

namespace twofold {
namespace {

class RecordMaker {
 public:
  RecordMaker(const LinkedSchema& schema, const Record& record, const UnitRows& rows,
              RandomStream& random, CodeBatch& made)
      : record_(record), rows_(rows), random_(random), made_(made), children_(rows.size()) {
    for (size_t t = 1; t < rows.size(); ++t) children_[schema.tables[t].parent()].push_back(t);
  }

  /// Puts a `row` of table `t` in `count` records from `at` on. Its parent's rows begin with
  /// `first`.
  void Put(size_t t, size_t first, size_t row, size_t at, size_t count) {
    const Record::Part& part = record_.parts[t];
    const std::vector<std::vector<Code>>& codes = rows_[t].codes.columns;
    const auto fill = [&](size_t place, size_t code) {
      std::fill_n(&made_.columns[place][at], count, static_cast<Code>(code));
    };
    for (const Record::Field& field : part.fields) {
      const std::vector<Code>& values = codes[field.place];
      fill(field.place, values[row]);
      for (const Step& step : field.steps) {
        if (!step.place) continue;
        if (row == first) {
          fill(*step.place, step.CellOfFirst(values[row]));
          continue;
        }
        const size_t other = step.kind == Step::Kind::kPlace   ? row - first
                             : step.kind == Step::Kind::kFirst ? values[first]
                                                               : values[row - 1];
        fill(*step.place, step.CellOf(part.role ? codes[*part.role][row] : 0, other, values[row]));
      }
    }
    for (const size_t child : children_[t]) Share(child, row, at, count);
  }

 private:
  /// Systematic sampling, which begins at a random row.
  void Share(size_t t, size_t parent, size_t at, size_t count) {
    const size_t first = rows_[t].starts[parent];
    const size_t rows = rows_[t].starts[parent + 1] - first;
    if (rows == 0) return;
    const size_t start = rows == 1 ? 0 : random_.Below(rows * count);
    const auto row_of = [&](size_t copy) { return (start + copy * rows) / count; };
    for (size_t from = 0, to = 1; from < count; from = to++) {
      while (to < count && row_of(to) == row_of(from)) ++to;
      Put(t, first, first + row_of(from) % rows, at + from, to - from);
    }
  }

  const Record& record_;
  const UnitRows& rows_;
  RandomStream& random_;
  CodeBatch& made_;
  std::vector<std::vector<size_t>> children_;
};

}  // namespace

CodeBatch RecordsOf(const LinkedSchema& schema, const Record& record, const UnitRows& rows,
                    std::span<const uint32_t> units, uint32_t copies, RandomStream& random) {
  CodeBatch made{units.size() * copies};
  // Where a unit can lack a row, the last code says so.
  for (const Column& column : record.schema.columns)
    made.columns.emplace_back(column.is_protected() ? made.rows : 0,
                              static_cast<Code>(column.size() - 1));
  RecordMaker maker(schema, record, rows, random, made);
  for (size_t i = 0; i < units.size(); ++i) maker.Put(0, units[i], units[i], i * copies, copies);
  return made;
}

}  // namespace twofold

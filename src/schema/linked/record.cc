#include "schema/linked/record.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

/// "No row" takes the place of missing. Where missing is in use, that first becomes a value.
Column WithNoRow(Column column) {
  if (column.nullable) {
    std::vector<std::string> values;
    values.reserve(column.size());
    for (size_t v = 0; v < column.size(); ++v)
      values.push_back(DescribeCode(column, static_cast<Code>(v)));
    while (std::ranges::count(values, values.back()) > 1) values.back() += '*';
    column = {.values = std::move(values), .epsilon = column.epsilon, .matrix = column.matrix};
  }
  column.nullable = true;
  return column;
}

size_t AddToRecord(Column column, std::string name, bool optional, Schema& record) {
  if (record.Find(name)) {
    FailInput("{}: two columns would both be called {}.\nRename one.", record.source, Quoted(name));
  }
  record.columns.push_back(optional ? WithNoRow(std::move(column)) : std::move(column));
  record.columns.back().name = std::move(name);
  return record.columns.size() - 1;
}

}  // namespace

Record RecordOf(const LinkedSchema& schema) {
  const Schema& unit = schema.tables[0].schema;
  Record record{{.source = unit.source,
                 .missing = unit.missing,
                 .read_from_data = unit.read_from_data,
                 .focus = unit.focus,
                 .format = unit.format,
                 .title = unit.title,
                 .description = unit.description}};
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    Record::Part part;
    if (t > 0) {
      const bool above = record.parts[table.parent()].optional;
      part.count =
          AddToRecord(table.count, fmt::format("count({})", table.name), above, record.schema);
      part.optional = above || table.min_rows() == 0;
    }
    std::vector<size_t> places(table.schema.columns.size());
    for (size_t c = 0; c < places.size(); ++c) {
      const Column& column = table.schema.columns[c];
      if (t > 0 && schema.one_file) {
        // Both tables have the file's columns, and each drops those of the other.
        places[c] = c;
        if (column.is_protected()) record.schema.columns[c] = column;
      } else {
        places[c] = AddToRecord(column, schema.NameOf(t, c), part.optional && column.is_protected(),
                                record.schema);
      }
      if (column.is_protected()) part.cells.push_back({c, places[c]});
    }
    for (ForbidRule rule : table.schema.forbid) {
      for (ForbidRule::Term& term : rule.terms) term.column = places[term.column];
      record.schema.forbid.push_back(std::move(rule));
    }
    record.parts.push_back(std::move(part));
  }
  return record;
}

Code CountCode(const PrivateTable& table, size_t rows) {
  const std::vector<int64_t>& edges = table.count.bins;
  const auto above =
      std::upper_bound(edges.begin() + 1, edges.end() - 1, static_cast<int64_t>(rows));
  return static_cast<Code>(above - edges.begin() - 1);
}

}  // namespace twofold

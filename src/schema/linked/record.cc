#include "schema/linked/record.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "schema/linked/row_schema.h"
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
    column = {.values = std::move(values),
              .epsilon = column.epsilon,
              .matrix = column.matrix,
              .label = column.label};
  }
  column.nullable = true;
  column.missing_as_other = false;
  return column;
}

size_t AddToRecord(Column column, std::string name, bool optional, RecordLevel level,
                   Schema& record) {
  if (record.Find(name)) {
    FailInput(In(record.source), "two columns would both be called {}.\nRename one.", Quoted(name));
  }
  record.columns.push_back(optional ? WithNoRow(std::move(column)) : std::move(column));
  record.columns.back().name = std::move(name);
  record.columns.back().level = level;
  return record.columns.size() - 1;
}

/// Adds a table's rules to the record, and has its columns there name each other by their `places`.
void AddStructure(const Schema& table, const std::vector<size_t>& places, Schema& record) {
  const auto move = [&](std::vector<ColumnCodes>& terms) {
    for (ColumnCodes& term : terms) term.column = places[term.column];
  };
  for (const ForbidRule& rule : table.forbid) move(record.forbid.emplace_back(rule).terms);
  for (ComparingRule rule : table.comparing) {
    move(rule.terms);
    for (ColumnBound& bound : rule.comparisons)
      bound = {places[bound.left], places[bound.right], bound.below};
    record.comparing.push_back(std::move(rule));
  }
  for (size_t c = 0; c < places.size(); ++c) {
    Column& column = record.columns[places[c]];
    if (!table.columns[c].published()) {
      if (!column.is_protected()) column.time_of.reset();
      continue;
    }
    column.applies_if = table.columns[c].applies_if;
    move(column.applies_if);
    if (column.since) column.since = places[*column.since];
    // A column that took "no row" among its values is no timestamp any more.
    if (column.time_of)
      column.time_of = column.binned() && record.columns[places[*column.time_of]].binned()
                           ? std::optional(places[*column.time_of])
                           : std::nullopt;
    if (column.derived) column.derived->from = places[column.derived->from];
  }
}

/// Gives each field of a child table its steps, and the measured ones their columns.
void AddSteps(const LinkedSchema& schema, size_t t, Trust trust, Record& record) {
  constexpr std::array kKinds = {"place", "first", "previous"};
  const PrivateTable& table = schema.tables[t];
  for (Record::Field& field : record.parts[t].fields) {
    const size_t counted =
        std::ranges::find(record.parts, field.place, &Record::Part::count) - record.parts.begin();
    field.steps = StepsOf(
        table, field.column ? table.schema.columns[*field.column] : schema.tables[counted].count,
        field.column, trust);
    for (Step& step : field.steps) {
      if (step.worth == 0) continue;
      Column cells{.worth = step.worth};
      while (cells.values.size() <= step.none())
        cells.values.push_back(std::to_string(cells.values.size()));
      const std::string name = fmt::format("{}({})", kKinds.at(static_cast<size_t>(step.kind)),
                                           record.schema.columns[field.place].name);
      step.place = AddToRecord(std::move(cells), name, /*optional=*/false, RecordLevel::kStep,
                               record.schema);
    }
  }
}

}  // namespace

Record RecordOf(const LinkedSchema& schema, Trust trust) {
  const Schema& unit = schema.tables[0].schema;
  Record record{{.source = unit.source,
                 .missing = unit.missing,
                 .read_from_data = unit.read_from_data,
                 .discovery = unit.discovery,
                 .focus = unit.focus,
                 .format = unit.format,
                 .title = unit.title,
                 .description = unit.description,
                 .language = unit.language,
                 .totals = unit.totals}};
  if (schema.one_file) record.schema.row_name = schema.unit_name();
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const PrivateTable& table = schema.tables[t];
    Record::Part part;
    if (t > 0) {
      const bool above = record.parts[table.parent()].optional;
      part.count =
          AddToRecord(table.count, fmt::format("count({})", table.name), above,
                      table.parent() == 0 ? RecordLevel::kUnit : RecordLevel::kRow, record.schema);
      record.parts[table.parent()].fields.push_back({{}, *part.count, table.count.size()});
      part.optional = above || table.min_rows() == 0;
    }
    std::vector<size_t> places(table.schema.columns.size());
    for (size_t c = 0; c < places.size(); ++c) {
      const Column& column = table.schema.columns[c];
      if (t > 0 && schema.one_file) {
        // Both tables have the file's columns, and each drops those of the other.
        places[c] = c;
        if (!column.published()) continue;
        record.schema.columns[c] = column;
        record.schema.columns[c].level = RecordLevel::kRow;
      } else {
        places[c] = AddToRecord(column, schema.NameOf(t, c), part.optional && column.is_protected(),
                                t == 0 ? RecordLevel::kUnit : RecordLevel::kRow, record.schema);
      }
    }
    for (const size_t c : SequenceOrder(table))
      part.fields.push_back({c, places[c], table.schema.columns[c].size()});
    if (table.role()) part.role = places[*table.role()];
    AddStructure(table.schema, places, record.schema);
    record.parts.push_back(std::move(part));
  }
  for (size_t t = 1; t < schema.tables.size(); ++t) AddSteps(schema, t, trust, record);
  return record;
}

Code CountCode(const PrivateTable& table, size_t rows) {
  const std::vector<int64_t>& edges = table.count.bins;
  const auto above =
      std::upper_bound(edges.begin() + 1, edges.end() - 1, static_cast<int64_t>(rows));
  return static_cast<Code>(above - edges.begin() - 1);
}

}  // namespace twofold

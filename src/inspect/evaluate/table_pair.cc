#include "inspect/evaluate/table_pair.h"

#include <algorithm>

#include "base/fail.h"
#include "base/names.h"
#include "base/progress_only.h"
#include "base/text.h"
#include "input/column_match.h"
#include "inspect/draft/draft.h"
#include "inspect/evaluate/column_coder.h"
#include "inspect/evaluate/combinations.h"
#include "schema/schema_io.h"
#include "schema/since.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// One compared column while one table is read.
struct Reading {
  size_t position = 0;
  CodedColumn codes;
  NumberMoments numbers;
  /// For a column with `since`: the number of its bins, and where it is counted from.
  std::optional<SinceEncoder> since;
  size_t bins = 0;
  size_t start = 0;
};

bool DroppedByFlag(const Roles& roles, const std::string& name) {
  const auto in = [&](const auto& list) { return std::ranges::find(list, name) != list.end(); };
  return in(roles.drop) || (roles.rest == Role::kDrop && !in(roles.keep) && !in(roles.protect));
}

/// Has column `c` read as a difference, if it has `since`. Kept cells are spelled as `kept` says.
void CountSince(const Schema& schema, size_t c, const TableInfo& table, const Notation& kept,
                Reading& reading) {
  const Column& column = schema.columns[c];
  if (!column.since) return;
  const Column& start = schema.columns[*column.since];
  const std::optional<size_t> position = FindColumns(schema, table)[*column.since];
  if (!position) {
    FailInput(In(table.source), "there is no column {}, from which {} is counted.",
              Named(start.name), Quoted(column.name));
  }
  reading.since.emplace(schema, c, table.notation, start.is_protected() ? table.notation : kept);
  reading.bins = column.bin_count();
  reading.start = *position;
}

/// Returns the weights of the rows, if one of `columns` is the `weight`.
std::vector<double> ReadRows(TableReader& reader, const Schema& schema,
                             std::vector<ColumnCoder>& coders, std::vector<Reading>& columns,
                             std::optional<size_t> weight, std::string_view stage,
                             Monitor& monitor) {
  const TableInfo& info = reader.info();
  std::vector<double> weights;
  CellBlock block;
  while (reader.Next(block)) {
    for (size_t row = 0; row < block.rows; ++row) {
      if (weight)
        weights.push_back(coders[*weight].Weight(block.at(row, columns[*weight].position)));
      for (size_t c = 0; c < columns.size(); ++c) {
        const std::string_view cell = block.at(row, columns[c].position);
        std::optional<uint32_t> code = coders[c].Encode(cell);
        if (!code) {
          RefuseRepeatedHeader(info, block, row);
          FailInput(info.Where(block.positions[row], columns[c].position), "{}",
                    coders[c].Explain(cell, schema.source));
        }
        if (const auto& since = columns[c].since; since && *code < columns[c].bins) {
          const std::string_view start = block.at(row, columns[c].start);
          code = since->Encode(cell, start);
          if (!code) {
            FailInput(info.Where(block.positions[row], columns[c].position), "{}",
                      since->Explain(start, schema.source));
          }
        }
        columns[c].codes.Add(*code);
        if (const auto number = coders[c].Number(cell, *code))
          columns[c].numbers.Add(*number, weight ? weights.back() : 0);
      }
    }
    if (columns[0].codes.size() > kMaxCodedRows) {
      FailInput(In(info.source),
                "at most {} can be compared.\nCompare the first rows of both tables.",
                Counted(kMaxCodedRows, "row"));
    }
    monitor.Progress(stage, static_cast<uint64_t>(1000 * reader.progress()), 1000);
  }
  if (columns[0].codes.size() == 0) FailInput(In(info.source), "there are no rows to compare.");
  return weights;
}

}  // namespace

Schema SchemaOfOriginal(const TableSource& original, const std::optional<Schema>& given,
                        const Roles& roles, size_t threads, Monitor& monitor) {
  if (given) {
    Schema schema = *given;
    DraftOpenColumns(original, roles, threads, monitor, schema);
    return schema;
  }
  if (!original.repeatable) {
    FailUsage("the original can be read only once, so it needs a schema.\nGive {}.",
              Option("schema"));
  }
  return DraftSchema(original, roles, threads, monitor, {.min_count = 1}).schema;
}

TablePair ReadPair(const TableSource& original, const TableSource& released,
                   const std::optional<Schema>& given, bool open, const Roles& roles,
                   size_t threads, Monitor& monitor) {
  ProgressOnly quiet(monitor);
  const Schema schema = SchemaOfOriginal(original, given, roles, threads, quiet);
  const std::unique_ptr<TableReader> original_reader = original.open(&schema);
  const TableInfo& original_info = original_reader->info();
  const std::vector<std::optional<size_t>> in_original = MatchColumns(schema, original_info);

  // A release always has a header, and is not saved as the original was.
  Schema expected = schema;
  expected.header = true;
  expected.rest.reset();
  expected.reading = {};
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (!schema.columns[c].bands.empty()) expected.columns[c] = AsPublished(schema, c);
  }
  const std::unique_ptr<TableReader> released_reader = released.open(&expected);
  const TableInfo& released_info = released_reader->info();

  const bool drafted =
      !given || given->rest == Role::kProtect || std::ranges::any_of(given->columns, &Column::open);
  TablePair pair;
  std::vector<const Column*> declared;
  std::vector<ColumnCoder> coders;
  std::vector<Reading> before;
  std::vector<Reading> after;
  std::vector<std::string> names;
  names.reserve(schema.columns.size());
  for (const Column& column : schema.columns) names.push_back(column.name);
  const std::vector<std::string> released_names = DistinctNames(released_info);
  for (size_t position = 0; position < released_names.size(); ++position) {
    const std::optional<size_t> index = FindName(released_names[position], names);
    if (index && !in_original[*index] && schema.columns[*index].derived) continue;
    if (!index || !in_original[*index]) {
      FailInput(In(released_info.source),
                "column {} is not a column of {}.\nGive the original first, then its release.",
                position + 1, original_info.source);
    }
    const Column& column = schema.columns[*index];
    if (DroppedByFlag(roles, column.name)) continue;
    if (index == schema.weight()) pair.weight = pair.columns.size();
    pair.columns.push_back({.name = column.name,
                            .is_protected = column.role != Role::kKeep,
                            .copied = !column.is_protected() && !column.derived && !column.weight});
    declared.push_back(&column);
    coders.emplace_back(column, schema.missing, open || drafted || column.role == Role::kDrop);
    before.push_back({.position = *in_original[*index]});
    after.push_back({.position = position});
    CountSince(schema, *index, original_info, original_info.notation, before.back());
    CountSince(expected, *index, released_info, original_info.notation, after.back());
  }
  if (std::ranges::none_of(pair.columns, &ComparedColumn::is_protected)) {
    FailUsage("{} has no protected column, so there is nothing to compare.", released_info.source);
  }

  for (ColumnCoder& coder : coders) coder.Expect(original_info.notation, original_info.notation);
  pair.original.weights = ReadRows(*original_reader, schema, coders, before, pair.weight,
                                   "reading the original", monitor);
  // Kept cells are spelled as in the original, and protected ones canonically.
  for (size_t c = 0; c < coders.size(); ++c) {
    if (declared[c]->is_protected() && !declared[c]->bands.empty()) {
      coders[c].Respell(AsPublished(schema, declared[c] - schema.columns.data()));
    }
    pair.columns[c].is_protected ? coders[c].Expect(released_info.notation, original_info.notation)
                                 : coders[c].Expect(original_info.notation, released_info.notation);
  }
  pair.released.weights = ReadRows(*released_reader, schema, coders, after, pair.weight,
                                   "reading the release", monitor);

  for (size_t c = 0; c < coders.size(); ++c) {
    ComparedColumn& column = pair.columns[c];
    monitor.Progress("reading the release", c, coders.size());
    column.labels = coders[c].Finish(before[c].codes, after[c].codes);
    if (open && declared[c]->is_protected())
      column.unlisted = column.labels.size() - declared[c]->size();
    column.ordered = declared[c]->binned() && column.labels.size() == declared[c]->bin_count();
    column.terms = RuleTerms(*declared[c], schema, column.labels);
    column.original_numbers = std::move(before[c].numbers);
    column.released_numbers = std::move(after[c].numbers);
    pair.original.sizes.push_back(column.labels.size());
    pair.original.columns.push_back(std::move(before[c].codes));
    pair.released.columns.push_back(std::move(after[c].codes));
  }
  pair.released.sizes = pair.original.sizes;
  return pair;
}

}  // namespace twofold

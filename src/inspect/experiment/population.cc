#include "inspect/experiment/population.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "input/raw_encoder.h"

namespace twofold {
namespace {

Schema PlainSchema(const Schema& schema, Monitor& monitor) {
  Schema plain{.source = schema.source};
  bool special = !schema.forbid.empty();
  for (const Column& column : schema.columns) {
    if (!column.is_protected()) continue;
    Column& copy = plain.columns.emplace_back(column);
    special = special || copy.epsilon || !copy.matrix.empty();
    copy.type = copy.edge_type();
    copy.since.reset();
    copy.applies_if.clear();
    copy.epsilon.reset();
    copy.matrix.clear();
  }
  if (std::ranges::none_of(plain.columns, [](const Column& c) { return c.size() > 1; })) {
    FailInput(In(schema.source),
              "no protected column has two values, so there is nothing to perturb.");
  }
  if (special) {
    Note(monitor, "[[forbid]] rules and a column's own `epsilon` or `matrix` play no part here.");
  }
  if (std::ranges::count(schema.columns, Role::kKeep, &Column::role) > 0) {
    Note(monitor, "kept columns play no part here.");
  }
  return plain;
}

}  // namespace

Population ReadPopulation(const TableSource& source, const Schema& schema, size_t most,
                          RandomStream& random, Monitor& monitor) {
  Population population{.schema = PlainSchema(schema, monitor)};
  CodeBatch& held = population.codes;
  held.columns.resize(population.schema.columns.size());
  const std::unique_ptr<TableReader> reader = source.open(&schema);
  const RawEncoder encoder(schema, reader->info());
  uint64_t seen = 0;
  CellBlock block;
  while (reader->Next(block)) {
    const RawBatch raw = encoder.Encode(block);
    held.rows = std::min<uint64_t>(seen + raw.rows(), most);
    for (std::vector<Code>& column : held.columns) column.resize(held.rows);
    for (size_t row = 0; row < raw.rows(); ++row, ++seen) {
      // Reservoir sampling.
      const uint64_t place = seen < most ? seen : random.Below(seen + 1);
      if (place >= most) continue;
      auto column = held.columns.begin();
      for (size_t c = 0; c < schema.columns.size(); ++c) {
        if (schema.columns[c].is_protected()) (*column++)[place] = raw.codes().columns[c][row];
      }
    }
    monitor.Progress("Reading", static_cast<uint64_t>(1000 * reader->progress()), 1000);
  }
  if (seen == 0) FailInput(In(reader->info().source), "the table has no rows.");
  return population;
}

CodeBatch DrawRows(const CodeBatch& table, size_t rows, RandomStream& random) {
  std::vector<uint32_t> order(table.rows);
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(std::span(order));
  CodeBatch drawn{.rows = rows};
  for (const std::vector<Code>& column : table.columns) {
    std::vector<Code>& codes = drawn.columns.emplace_back(rows);
    for (size_t row = 0; row < rows; ++row) codes[row] = column[order[row]];
  }
  return drawn;
}

}  // namespace twofold

#include "inspect/evaluate/linked_side.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/fail.h"
#include "base/names.h"
#include "inspect/evaluate/column_coder.h"
#include "privacy/random/random.h"
#include "schema/linked/record.h"
#include "schema/since.h"

namespace twofold {

LinkedSide::LinkedSide(const LinkedSchema& schema, const LinkedInput& input, Monitor& monitor)
    : schema_(schema), scan_(schema, input, monitor) {
  for (size_t t = 0; t < schema.tables.size(); ++t) Read(t);
}

void LinkedSide::Read(size_t t) {
  const Schema& schema = schema_.tables[t].schema;
  const std::vector<Column>& columns = schema.columns;
  std::vector<std::vector<Code>> codes(columns.size());
  std::vector<std::optional<Encoder>> readers(columns.size());
  std::vector<NumberMoments>& numbers = numbers_.emplace_back(columns.size());
  std::vector<double> weights;
  std::vector<size_t> fresh;
  size_t seen = 0;
  RowSorter order(schema_.tables[t]);
  const TableShape shape = scan_.Read(t, [&](const TableScan::Block& block) {
    // In one file, a person's own cells come again in each of their rows.
    fresh.clear();
    order.Add(block);
    for (size_t row = 0; row < block.rows.size(); ++row) {
      if (block.rows[row] == seen + fresh.size()) fresh.push_back(row);
    }
    seen += fresh.size();
    Weigh(t, block, fresh, weights);
    for (size_t c = 0; c < codes.size(); ++c) {
      if (!columns[c].is_protected()) continue;
      const std::vector<Code>& read = block.raw.codes().columns[c];
      if (!readers[c] && columns[c].numeric())
        readers[c].emplace(WithoutSince(schema, c), schema.missing, block.info.notation);
      const double scale = std::pow(10.0, columns[c].digits);
      for (const size_t row : fresh) {
        codes[c].push_back(read[row]);
        if (!readers[c] || read[row] >= columns[c].bin_count()) continue;
        const double weight = weights.empty() ? 0 : weights[block.rows[row]];
        if (const auto units = readers[c]->Units(block.cells.at(row, *block.encoder.position(c))))
          numbers[c].Add(static_cast<double>(*units) / scale, weight);
      }
    }
  });
  if (rows(t) > kMaxCodedRows)
    FailInput(In(shape.info.source), "at most {} can be compared.", Counted(kMaxCodedRows, "row"));
  sequenced_.emplace_back();
  if (t > 0) Arrange(t, order);
  CodedTable& table = tables_.emplace_back();
  table.weights = std::move(weights);
  for (size_t c = 0; c < codes.size(); ++c) {
    if (!columns[c].is_protected()) continue;
    table.sizes.push_back(columns[c].size());
    table.columns.emplace_back(std::move(codes[c]));
  }
}

void LinkedSide::Arrange(size_t t, const RowSorter& order) {
  const size_t parent = schema_.tables[t].parent();
  std::vector<uint32_t> parents(rows(t));
  for (uint32_t row = 0; row < parents.size(); ++row) parents[row] = scan_.Ancestor(t, row, parent);
  const RowSorter::Arranged arranged = order.Arrange(parents, rows(parent));
  auto& [first, later, previous] = sequenced_[t];
  for (size_t p = 0; p < rows(parent); ++p) {
    for (size_t i = arranged.starts[p]; i < arranged.starts[p + 1]; ++i) {
      (i == arranged.starts[p] ? first : later).push_back(arranged.rows[i]);
      if (i > arranged.starts[p]) previous.push_back(arranged.rows[i - 1]);
    }
  }
}

CodedTable LinkedSide::AtRows(size_t t,
                              std::initializer_list<const std::vector<uint32_t>*> rows) const {
  CodedTable table;
  for (const std::vector<uint32_t>* some : rows) {
    for (const CodedColumn& column : tables_[t].columns)
      table.columns.push_back(column.Gather(*some));
    std::ranges::copy(tables_[t].sizes, std::back_inserter(table.sizes));
  }
  return table;
}

void LinkedSide::Weigh(size_t t, const TableScan::Block& block, std::span<const size_t> rows,
                       std::vector<double>& weights) const {
  const PrivateTable& table = schema_.tables[t];
  if (const std::optional<size_t> c = table.schema.weight()) {
    ColumnCoder coder(WithoutSince(table.schema, *c), table.schema.missing, /*open=*/false);
    coder.Expect(block.info.notation, block.info.notation);
    for (const size_t row : rows)
      weights.push_back(coder.Weight(block.cells.at(row, *block.encoder.position(*c))));
  } else if (t > 0 && !tables_[table.parent()].weights.empty()) {
    const std::vector<double>& above = tables_[table.parent()].weights;
    for (const size_t row : rows)
      weights.push_back(above[scan_.Ancestor(t, block.rows[row], table.parent())]);
  }
}

CodedTable LinkedSide::ByPerson(size_t t) const {
  std::vector<uint32_t> own_rows(rows(0));
  for (uint32_t row = 0; row < rows(t); ++row) ++own_rows[scan_.Ancestor(t, row, 0)];
  CodedTable table{tables_[t].sizes, tables_[t].columns};
  for (uint32_t row = 0; row < rows(t); ++row)
    table.weights.push_back(1.0 / own_rows[scan_.Ancestor(t, row, 0)]);
  return table;
}

CodedTable LinkedSide::Counts(size_t t) const {
  CodedTable counts{{schema_.tables[t].count.size()}, {CodedColumn()}};
  for (const uint32_t count : scan_.counts(t))
    counts.columns[0].Add(CountCode(schema_.tables[t], count));
  return counts;
}

CodedTable LinkedSide::Join(size_t t) const {
  const size_t parent = schema_.tables[t].parent();
  std::vector<uint32_t> parents(rows(t));
  for (uint32_t row = 0; row < parents.size(); ++row) parents[row] = scan_.Ancestor(t, row, parent);
  CodedTable join = Counts(t);
  join.columns[0] = join.columns[0].Gather(parents);
  for (const size_t from : {parent, t}) {
    for (const CodedColumn& column : tables_[from].columns)
      join.columns.push_back(from == t ? column : column.Gather(parents));
    std::ranges::copy(tables_[from].sizes, std::back_inserter(join.sizes));
  }
  return join;
}

CodedTable LinkedSide::Resampled(const CodedTable& table, size_t t,
                                 std::span<const uint32_t> some) const {
  RandomStream random(Hasher().Add("people").Finish());
  std::vector<uint32_t> times(rows(0));
  for (size_t drawn = 0; drawn < times.size(); ++drawn) ++times[random.Below(times.size())];
  std::vector<uint32_t> picked;
  for (uint32_t row = 0; row < table.rows(); ++row)
    picked.insert(picked.end(), times[scan_.Ancestor(t, some.empty() ? row : some[row], 0)], row);
  CodedTable result{.sizes = table.sizes};
  for (const CodedColumn& column : table.columns) result.columns.push_back(column.Gather(picked));
  if (table.weights.empty()) return result;
  for (const uint32_t row : picked) result.weights.push_back(table.weights[row]);
  return result;
}

}  // namespace twofold

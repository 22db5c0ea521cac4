#include "inspect/evaluate/linked_side.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/fail.h"
#include "base/names.h"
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
  std::vector<NumberSample>& numbers = numbers_.emplace_back(columns.size());
  const TableShape shape = scan_.Read(t, [&](const TableScan::Block& block) {
    for (size_t c = 0; c < codes.size(); ++c) {
      const std::vector<Code>& read = block.raw.codes().columns[c];
      if (!readers[c] && !read.empty() && columns[c].numeric())
        readers[c].emplace(WithoutSince(schema, c), schema.missing, block.info.notation);
      const double scale = std::pow(10.0, columns[c].digits);
      for (size_t row = 0; row < read.size(); ++row) {
        // In one file, a person's own cells come again in each of their rows.
        if (block.rows[row] != codes[c].size()) continue;
        codes[c].push_back(read[row]);
        if (!readers[c] || read[row] >= columns[c].bin_count()) continue;
        if (const auto units = readers[c]->Units(block.cells.at(row, *block.encoder.position(c))))
          numbers[c].Add(static_cast<double>(*units) / scale);
      }
    }
  });
  if (rows(t) > kMaxCodedRows)
    FailInput("{}: at most {} can be compared.", shape.info.source, Counted(kMaxCodedRows, "row"));
  CodedTable& table = tables_.emplace_back();
  for (size_t c = 0; c < codes.size(); ++c) {
    if (!columns[c].is_protected()) continue;
    table.sizes.push_back(columns[c].size());
    table.columns.emplace_back(std::move(codes[c]));
  }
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

CodedTable LinkedSide::Resampled(const CodedTable& table, size_t t) const {
  RandomStream random(Hasher().Add("people").Finish());
  std::vector<uint32_t> times(rows(0));
  for (size_t drawn = 0; drawn < times.size(); ++drawn) ++times[random.Below(times.size())];
  std::vector<uint32_t> picked;
  for (uint32_t row = 0; row < table.rows(); ++row)
    picked.insert(picked.end(), times[scan_.Ancestor(t, row, 0)], row);
  CodedTable result{.sizes = table.sizes};
  for (const CodedColumn& column : table.columns) result.columns.push_back(column.Gather(picked));
  return result;
}

}  // namespace twofold

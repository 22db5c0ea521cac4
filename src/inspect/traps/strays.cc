#include "inspect/traps/strays.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "base/text_index.h"

namespace twofold {

Strays::Strays(const Schema& schema, const TableInfo& table, const RawEncoder& encoder)
    : discovered_(schema.discovery.has_value()) {
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (!schema.columns[c].is_protected() || !schema.columns[c].other || schema.columns[c].time_of)
      continue;
    Column strict = schema.columns[c];
    const Code other = *std::exchange(strict.other, std::nullopt);
    columns_.push_back({strict.name, c, *encoder.position(c), other,
                        Encoder(strict, schema.missing, table.notation)});
  }
}

void Strays::Add(const CellBlock& block, const RawBatch& raw) {
  // A cell that matches nothing is slow to look up, and a few tell a majority.
  constexpr size_t kMostRows = 128;
  const size_t rows = std::min(block.rows, kMostRows);
  rows_ += rows;
  for (Lenient& lenient : columns_) {
    const std::vector<Code>& codes = raw.codes().columns[lenient.column];
    for (size_t i = 0; i < rows; ++i) {
      const size_t row = rows == block.rows ? i : Scatter(rows_ + i) % block.rows;
      lenient.strays += codes[row] == lenient.other &&
                        !lenient.strict.EncodePadded(block.at(row, lenient.position));
    }
  }
}

void Strays::Report(Monitor& monitor) const {
  for (const Lenient& lenient : columns_) {
    if (2 * lenient.strays <= rows_) continue;
    Note(monitor,
         "most cells of column {} are not among its `values` or `bins`, and count as its "
         "`other`.\n{}",
         Named(lenient.name),
         discovered_ ? "Declare its values in a schema, spelled as the table does."
                     : "Check that the schema spells the values as the table does.");
  }
}

}  // namespace twofold

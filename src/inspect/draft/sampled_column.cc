#include "inspect/draft/sampled_column.h"

#include "schema/encoder.h"

namespace twofold {

std::vector<SampledColumn> SampleColumns(const RowSample& sample, const TableInfo& table,
                                         Schema& schema, Monitor& monitor) {
  std::vector<SampledColumn> sampled;
  for (size_t c = 0; c < table.columns.size(); ++c) {
    Column& column = schema.columns[c];
    const TextColumn& cells = sample.at(c);
    if (!column.is_protected() || column.present() == 0 || cells.size() == 0) continue;
    monitor.Progress("drafting", c, table.columns.size());
    // The sample has the labels of special codes.
    Column spelled = column;
    for (const auto& [code, label, cell] : table.columns[c].value_labels) {
      const size_t place = std::ranges::find(column.special, code) - column.special.begin();
      if (place < column.special.size())
        spelled.merge.emplace_back(cell, column.bin_count() + place);
    }
    const Encoder encoder(spelled, schema.missing, table.notation);
    SampledColumn one{c, &column, std::vector<Code>(cells.size())};
    // The sample cuts long cells, which then have no code.
    if (!encoder.CodesOf([&](size_t row) { return cells[row]; }, one.codes)) continue;
    for (size_t row = 0; column.binned() && row < cells.size(); ++row) {
      one.units.push_back(encoder.Units(cells[row]));
    }
    sampled.push_back(std::move(one));
  }
  return sampled;
}

}  // namespace twofold

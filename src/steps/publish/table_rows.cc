#include "steps/publish/table_rows.h"

#include <algorithm>
#include <numeric>

#include "output/tables/shuffle.h"

namespace twofold {
namespace {

OutputLayout LayoutOf(const Sealed& sealed) {
  const Schema& schema = sealed.plan->schema;
  OutputLayout layout{.missing = schema.missing_spelling()};
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (schema.columns[c].published()) layout.columns.push_back(OutputOf(schema, c, c));
  }
  if (sealed.shapes.empty()) return layout;
  const TableShape& input = sealed.shapes[0];
  const auto position = [&](const OutputColumn& column) { return *input.positions[column.index]; };
  for (OutputColumn& column : layout.columns)
    Declare(schema.columns[column.index], input.info.columns[position(column)], column);
  std::ranges::sort(layout.columns, {}, position);
  return layout;
}

}  // namespace

void TableRows::Start(const Setting& setting) {
  layout_ = LayoutOf(setting.sealed);
  const Schema& schema = setting.sealed.plan->schema;
  std::vector<size_t> places(schema.columns.size());
  std::iota(places.begin(), places.end(), 0);
  std::vector<size_t> order(layout_.columns.size());
  std::ranges::transform(layout_.columns, order.begin(), &OutputColumn::index);
  cells_.emplace(schema, setting.model, places, order);
  writer_ =
      (setting.shuffle ? Shuffled(sink_, setting.sealed.key.Derive("shuffle")) : sink_)(layout_);
  blocks_.resize(setting.slots);
}

void TableRows::Render(size_t slot, Restored& people, RandomStream& random) {
  OutputBlock& block = blocks_[slot];
  block.codes = std::move(people.codes);
  block.text.swap(people.kept);
  cells_->Make(block.codes, block.text, random);
  writer_->Render(block);
}

}  // namespace twofold

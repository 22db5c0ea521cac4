#include "steps/publish/table_rows.h"

#include <algorithm>

#include "output/tables/shuffle.h"
#include "steps/restore/bins.h"

namespace twofold {
namespace {

OutputLayout LayoutOf(const Sealed& sealed) {
  const Schema& schema = sealed.plan->schema;
  OutputLayout layout{.missing = schema.missing_spelling()};
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    const Column& column = schema.columns[c];
    if (column.role != Role::kDrop) layout.columns.push_back({column, c, {.name = column.name}});
  }
  if (sealed.shapes.empty()) return layout;
  const TableShape& input = sealed.shapes[0];
  const auto position = [&](const OutputColumn& column) { return *input.positions[column.index]; };
  for (OutputColumn& column : layout.columns)
    column.declared = input.info.columns[position(column)];
  std::ranges::sort(layout.columns, {}, position);
  return layout;
}

}  // namespace

void TableRows::Start(const Setting& setting) {
  layout_ = LayoutOf(setting.sealed);
  writer_ =
      (setting.shuffle ? Shuffled(sink_, setting.sealed.key.Derive("shuffle")) : sink_)(layout_);
  blocks_.resize(setting.slots);
}

void TableRows::Render(size_t slot, Restored& people, RandomStream& random) {
  OutputBlock& block = blocks_[slot];
  block.codes = std::move(people.codes);
  block.text.swap(people.kept);
  for (const OutputColumn& output : layout_.columns) {
    if (!output.column.is_protected() || !output.column.binned()) continue;
    std::vector<Code>& bins = block.codes.columns[output.index];
    DrawInBins(output.column, bins, layout_.missing, random, block.text[output.index]);
    bins.clear();
  }
  writer_->Render(block);
}

}  // namespace twofold

#include "steps/publish/table_rows.h"

#include <algorithm>
#include <numeric>

namespace twofold {
namespace {

OutputLayout LayoutOf(const Sealed& sealed) {
  const Schema& schema = sealed.plan->schema;
  OutputLayout layout{.missing = schema.missing_spelling()};
  std::vector<size_t> order(schema.columns.size());
  std::iota(order.begin(), order.end(), 0);
  const TableShape* input = sealed.shapes.empty() ? nullptr : sealed.shapes.data();
  for (const size_t c : input != nullptr ? InInputOrder(*input) : order) {
    if (!schema.columns[c].published() || schema.columns[c].time_of) continue;
    OutputColumn& output = layout.columns.emplace_back(OutputOf(schema, c, c));
    if (input == nullptr || !input->positions[c]) continue;
    Declare(schema.columns[c], input->info.columns[*input->positions[c]], output);
  }
  return layout;
}

}  // namespace

void TableRows::Start(const Setting& setting) {
  layout_ = LayoutOf(setting.sealed);
  layout_.threads = setting.threads;
  const Schema& schema = setting.sealed.plan->schema;
  std::vector<size_t> places(schema.columns.size());
  std::iota(places.begin(), places.end(), 0);
  std::vector<size_t> order(layout_.columns.size());
  std::ranges::transform(layout_.columns, order.begin(), &OutputColumn::index);
  cells_.emplace(schema, setting, places, order);
  writer_ = sink_(layout_);
  blocks_.resize(setting.slots);
}

void TableRows::Render(size_t slot, Restored& people, RandomStream& random) {
  OutputBlock& block = blocks_[slot];
  block.codes = std::move(people.codes);
  block.text.swap(people.kept);
  cells_->Make(block.codes, block.text, random);
  if (raking() == nullptr || raking()->solved()) writer_->Render(block);
}

}  // namespace twofold

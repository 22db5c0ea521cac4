#include "steps/restore/grids.h"

#include <algorithm>

#include "base/vectorized.h"

namespace twofold {
namespace {

TWOFOLD_VECTORIZED void AddSteps(const Code* __restrict codes, size_t rows, uint32_t stride,
                                 uint32_t* __restrict places) {
  for (size_t row = 0; row < rows; ++row) places[row] += codes[row] * stride;
}

}  // namespace

Grids::Grids(const Schema& schema, size_t column, std::vector<TermContext> contexts) {
  for (TermContext& context : contexts) {
    std::vector<Axis>& axes = contexts_.emplace_back();
    size_t stride = Padded(schema.columns[column].size());
    std::ranges::reverse(context);
    for (const size_t c : context) {
      axes.push_back({c, static_cast<uint32_t>(stride)});
      stride *= schema.columns[c].size();
    }
    starts_.push_back(starts_.back() + stride);
  }
}

void Grids::Locate(const KnownCodes& known, size_t first, size_t rows,
                   std::vector<uint32_t>& places) const {
  places.resize(count() * kTilePeople);
  for (size_t t = 0; t < count(); ++t) {
    uint32_t* own = &places[t * kTilePeople];
    std::fill_n(own, rows, starts_[t]);
    for (const auto [column, stride] : contexts_[t])
      AddSteps(known[column] + first, rows, stride, own);
  }
}

}  // namespace twofold

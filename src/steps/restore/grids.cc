#include "steps/restore/grids.h"

#include <algorithm>
#include <numeric>

#include "base/vectorized.h"

namespace twofold {
namespace {

TWOFOLD_VECTORIZED void SetSteps(const Code* __restrict codes, size_t rows, uint32_t stride,
                                 uint32_t start, uint32_t* __restrict places) {
  for (size_t row = 0; row < rows; ++row) places[row] = start + codes[row] * stride;
}

TWOFOLD_VECTORIZED void AddSteps(const Code* __restrict codes, size_t rows, uint32_t stride,
                                 uint32_t* __restrict places) {
  for (size_t row = 0; row < rows; ++row) places[row] += codes[row] * stride;
}

void AddList(const float* __restrict from, size_t padded, float* __restrict to) {
  for (size_t v = 0; v < padded; v += kLaneStep) {
    for (size_t i = 0; i < kLaneStep; ++i) to[v + i] += from[v + i];
  }
}

}  // namespace

Grids::Grids(const Schema& schema, size_t column, const std::vector<TermContext>& contexts,
             size_t joined_lists)
    : values_(schema.columns[column].size()) {
  std::vector<Table> tables;
  for (const TermContext& context : contexts) {
    Table& table = tables.emplace_back(Table{static_cast<uint32_t>(size_)});
    size_t stride = Padded(values_);
    for (size_t i = context.size(); i-- > 0; stride *= schema.columns[context[i]].size())
      table.axes.push_back({context[i], static_cast<uint32_t>(stride)});
    starts_.push_back(size_ += stride);
  }
  // A larger table would not stay in the cache.
  constexpr size_t kMostJoinedFloats = 2560;
  const size_t most = std::min(joined_lists, kMostJoinedFloats / Padded(values_));
  // The largest table that is left takes in the smallest ones, as long as they fit.
  std::vector<size_t> left(count());
  std::iota(left.begin(), left.end(), 0);
  if (most > 0)
    std::ranges::stable_sort(left, std::greater(), [&](size_t t) { return ListsOf(t); });
  for (size_t next = 0; next < left.size();) {
    std::vector<size_t> members = {left[next++]};
    size_t lists = ListsOf(members[0]);
    for (; next < left.size() && lists * ListsOf(left.back()) <= most; left.pop_back())
      lists *= ListsOf(members.emplace_back(left.back()));
    if (members.size() == 1) {
      located_.push_back(tables[members[0]]);
    } else {
      Join(members, lists, tables);
    }
  }
}

void Grids::Join(std::span<const size_t> members, size_t lists, std::span<const Table> tables) {
  const size_t padded = Padded(values_);
  Table& joined = located_.emplace_back(Table{static_cast<uint32_t>(size_)});
  size_t step = 1;
  for (const size_t t : members) {
    for (const auto [column, stride] : tables[t].axes)
      joined.axes.push_back({column, static_cast<uint32_t>(stride * step)});
    const size_t own = ListsOf(t);
    for (size_t list = 0; list < lists; ++list) {
      links_.push_back({static_cast<uint32_t>(size_ + list * padded),
                        static_cast<uint32_t>(start(t) + list / step % own * padded)});
    }
    step *= own;
  }
  size_ += lists * padded;
}

void Grids::Locate(const KnownCodes& known, size_t first, size_t rows,
                   std::vector<uint32_t>& places) const {
  places.resize(located_.size() * kTilePeople);
  uint32_t* own = places.data();
  for (const auto& [start, axes] : located_) {
    std::fill(own + (axes.empty() ? 0 : rows), own + PaddedRows(rows), start);
    if (!axes.empty()) SetSteps(known[axes[0].column] + first, rows, axes[0].stride, start, own);
    for (size_t i = 1; i < axes.size(); ++i)
      AddSteps(known[axes[i].column] + first, rows, axes[i].stride, own);
    own += kTilePeople;
  }
}

void Grids::Spread(float* cells) const {
  std::fill(cells + starts_.back(), cells + size_, 0);
  for (const auto [joined, member] : links_)
    AddList(cells + member, Padded(values_), cells + joined);
}

void Grids::Collect(float* cells) const {
  for (const auto [joined, member] : links_)
    AddList(cells + joined, Padded(values_), cells + member);
}

}  // namespace twofold

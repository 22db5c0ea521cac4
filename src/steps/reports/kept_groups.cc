#include "steps/reports/kept_groups.h"

#include <algorithm>

#include "base/short_copy.h"

namespace twofold {

void KeptGroups::Add(const Schema& schema, const Reports& reports) {
  std::vector<const TextColumn*> kept;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (schema.columns[c].role == Role::kKeep) kept.push_back(&reports.kept[c]);
  }
  if (kept.empty()) {
    if (reports.rows() > 0) Count("", reports.rows());
    return;
  }
  if (too_many_) return;
  // A person's key is their cells, each after its length in base 128.
  size_t bytes = 0;
  for (const TextColumn* column : kept) bytes += column->bytes().size() + 5 * column->size();
  keys_.bytes().Resize(bytes);
  keys_.ends().resize(reports.rows() + 1);
  char* const start = keys_.bytes().data();
  char* out = start;
  for (size_t row = 0; row < reports.rows(); ++row) {
    for (const TextColumn* column : kept) {
      const std::string_view cell = (*column)[row];
      size_t length = cell.size();
      for (; length >= 128; length /= 128) *out++ = static_cast<char>(128 + length % 128);
      *out++ = static_cast<char>(length);
      out = CopyShort(cell, out);
    }
    keys_.ends()[row + 1] = static_cast<uint32_t>(out - start);
  }
  for (size_t row = 0; row < reports.rows() && !too_many_; ++row) Count(keys_[row], 1);
}

KeptGroups& KeptGroups::operator+=(const KeptGroups& other) {
  too_many_ |= other.too_many_;
  for (size_t g = 0; g < other.sizes_.size() && !too_many_; ++g)
    Count(other.groups_[g], other.sizes_[g]);
  return *this;
}

uint64_t KeptGroups::smallest() const {
  return too_many_ || sizes_.empty() ? 1 : std::ranges::min(sizes_);
}

void KeptGroups::Count(std::string_view cells, uint64_t people) {
  constexpr uint64_t kMostGroups = uint64_t{1} << 16;
  constexpr size_t kMostBytes = size_t{1} << 22;
  const uint32_t group = groups_.Add(cells);
  if (group == sizes_.size()) sizes_.push_back(0);
  sizes_[group] += people;
  too_many_ = sizes_.size() > std::min(most_, kMostGroups) || groups_.bytes() > kMostBytes;
}

}  // namespace twofold

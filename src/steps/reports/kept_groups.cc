#include "steps/reports/kept_groups.h"

#include <algorithm>
#include <string>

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
  std::string cells;
  for (size_t row = 0; row < reports.rows() && !too_many_; ++row) {
    cells.clear();
    for (const TextColumn* column : kept) {
      const std::string_view cell = (*column)[row];
      const auto length = static_cast<uint32_t>(cell.size());
      cells.append(reinterpret_cast<const char*>(&length), sizeof length).append(cell);
    }
    Count(cells, 1);
  }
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
  constexpr size_t kMostGroups = size_t{1} << 16;
  constexpr size_t kMostBytes = size_t{1} << 22;
  const uint32_t group = groups_.Add(cells);
  if (group == sizes_.size()) sizes_.push_back(0);
  sizes_[group] += people;
  too_many_ = sizes_.size() > kMostGroups || groups_.bytes() > kMostBytes;
}

}  // namespace twofold

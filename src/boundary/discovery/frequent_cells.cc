#include "boundary/discovery/frequent_cells.h"

#include <algorithm>

namespace twofold {

void FrequentCells::ForEach(const Sink& sink) const {
  for (size_t i = 0; i < entries_.size(); ++i) sink(cells_[i], entries_[i].seen);
}

void FrequentCells::Forget(const Sink& forgotten) {
  std::vector<uint64_t> bounds;
  bounds.reserve(entries_.size());
  for (const Entry& entry : entries_) bounds.push_back(entry.seen + entry.missed);
  // `room` cells lose as many people as `missed_` gains, which is what bounds it.
  std::ranges::nth_element(bounds, bounds.end() - static_cast<std::ptrdiff_t>(room_));
  missed_ = bounds[bounds.size() - room_];
  TextColumn kept;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].seen + entries_[i].missed <= missed_) {
      forgotten(cells_[i], entries_[i].seen);
    } else {
      entries_[kept.size()] = entries_[i];
      kept.Add(cells_[i]);
    }
  }
  entries_.resize(kept.size());
  cells_.Clear();
  for (size_t i = 0; i < kept.size(); ++i) cells_.Add(kept[i]);
}

}  // namespace twofold

#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "base/text_index.h"

namespace twofold {

/// Counts cells in bounded memory, by the method of Misra and Gries: when it is full, it forgets
/// the rarer half. It can then have missed `missed()` people of any cell, which is at most one in
/// `room` of all that it was given.
///
/// What it forgets depends on everybody's cells and on their order, so it only tells which cells
/// are worth counting exactly.
class FrequentCells {
 public:
  /// Is told of people as they are forgotten.
  using Sink = std::function<void(std::string_view cell, uint64_t people)>;

  struct Entry {
    uint64_t seen = 0;
    /// So many more may have been forgotten before.
    uint64_t missed = 0;
  };

  explicit FrequentCells(size_t room) : room_(room) {}

  void Add(std::string_view cell, const Sink& forgotten) {
    const uint32_t number = cells_.Add(cell);
    if (number == entries_.size()) entries_.push_back({0, missed_});
    ++entries_[number].seen;
    if (entries_.size() == 2 * room_) Forget(forgotten);
  }

  [[nodiscard]] Entry Find(std::string_view cell) const {
    const std::optional<uint32_t> number = cells_.Find(cell);
    return number ? entries_[*number] : Entry{0, missed_};
  }
  [[nodiscard]] uint64_t missed() const { return missed_; }
  /// Tells `sink` of the people that it holds.
  void ForEach(const Sink& sink) const;

 private:
  void Forget(const Sink& forgotten);

  size_t room_;
  TextIndex cells_;
  std::vector<Entry> entries_;
  uint64_t missed_ = 0;
};

}  // namespace twofold

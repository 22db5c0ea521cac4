#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text_index.h"
#include "steps/reports/reports.h"

namespace twofold {

/// Counts the groups of people who have the same kept cells. Each thread needs its own.
class KeptGroups {
 public:
  /// Counting stops once there are more than `most` groups.
  explicit KeptGroups(uint64_t most) : most_(most) {}

  void Add(const Schema& schema, const Reports& reports);
  KeptGroups& operator+=(const KeptGroups& other);

  /// The size of the smallest group. It is given as 1 once the groups are more than `most`, or too
  /// many to count in little memory, which understates it at worst.
  [[nodiscard]] uint64_t smallest() const;

 private:
  void Count(std::string_view cells, uint64_t people);

  uint64_t most_;
  TextColumn keys_;
  TextIndex groups_;
  std::vector<uint64_t> sizes_;
  bool too_many_ = false;
};

}  // namespace twofold

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "schema/schema.h"

namespace twofold {

/// Takes sampling noise out of a release. Given two draws for each person, it keeps the one that
/// brings the one- and two-way counts of the kept draws closer to those of the others. The kept
/// counts are then nearly the mean of both, which has half the variance. The two draws are
/// interchangeable, so each person's kept draw still follows their posterior.
class Balancer {
 public:
  explicit Balancer(const Schema& schema);

  /// How many counts one row touches.
  [[nodiscard]] size_t tables() const { return tables_.size(); }

  /// Whether to keep `second`. A row is a code for each schema column.
  [[nodiscard]] bool PreferSecond(std::span<const Code> first, std::span<const Code> second);

 private:
  /// A one-way table has a stride of zero.
  struct Table {
    uint32_t first;
    uint32_t second;
    uint32_t stride;
    uint32_t offset;
    int32_t weight;
  };
  std::vector<Table> tables_;
  /// For each cell, the kept draws less the others, times its table's weight.
  std::vector<int32_t> surplus_;
};

}  // namespace twofold

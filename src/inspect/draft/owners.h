#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>

#include "input/cell_block.h"
#include "inspect/draft/profile.h"

namespace twofold {

/// Counts the people who have each cell of a column, where a person has several rows. An address on
/// each of a customer's invoices is as rare as one on a single row, and must be drafted as rare.
class CellOwners {
 public:
  /// Takes a block that `profile` has just counted. `owners` has a hash for each row's person.
  void Add(const CellBlock& block, size_t position, std::span<const uint64_t> owners,
           const ColumnProfile& profile);

  /// Lowers the count of each cell that only a few people have to their number.
  void Recount(ColumnProfile& profile) const;

 private:
  /// No rule of a draft tells larger counts apart.
  static constexpr size_t kMany = 10;
  struct Few {
    std::array<uint64_t, kMany> owners{};
    size_t count = 0;
  };

  [[nodiscard]] uint64_t CountOf(std::string_view cell, uint64_t rows) const;

  /// By the hash of a cell.
  std::unordered_map<uint64_t, Few> cells_;
};

}  // namespace twofold

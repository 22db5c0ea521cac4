#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/codes.h"
#include "schema/scalar.h"

namespace twofold {

// The tests behind TrapWatch's warnings.

/// Compares how often neighbouring rows differ with how often they would in a random order.
class Neighbours {
 public:
  explicit Neighbours(size_t size) : counts_(size) {}
  /// Consecutive rows; at least one.
  void Add(std::span<const Code> codes);
  [[nodiscard]] bool grouped() const;

 private:
  std::vector<uint64_t> counts_;
  uint64_t pairs_ = 0;
  uint64_t changes_ = 0;
};

/// What the tests need of a cell. The default stands for a missing one.
struct CellSign {
  /// Its value, if it is a number or a date.
  std::optional<double> size;
  uint64_t hash = 0;
  /// An e-mail address, or a code such as "P00417".
  bool like_id = false;

  auto operator<=>(const CellSign&) const = default;
};

[[nodiscard]] CellSign SignOf(std::string_view cell, const Notation& notation);

/// Pairs of rows whose cells are equal or, for numbers, next in size. Empty if there are too few
/// to speak for the column.
[[nodiscard]] std::vector<std::pair<uint32_t, uint32_t>> AlikePairs(
    const std::vector<CellSign>& cells);

/// Whether rows that are alike nearly always have the same code, and not by chance.
[[nodiscard]] bool Determines(const std::vector<std::pair<uint32_t, uint32_t>>& alike,
                              const std::vector<Code>& codes);

/// The rows of each cell that is common enough to be judged by itself. Missing is such a cell.
[[nodiscard]] std::vector<std::vector<uint32_t>> CommonCells(const std::vector<CellSign>& cells);

/// Whether nearly all the rows of some group have codes that are rare outside it, and not by
/// chance.
[[nodiscard]] bool SomeGroupTells(const std::vector<std::vector<uint32_t>>& groups,
                                  const std::vector<Code>& codes);

}  // namespace twofold

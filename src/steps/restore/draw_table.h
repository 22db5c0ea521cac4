#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "steps/restore/alias_table.h"

namespace twofold {

/// Draws many values from any of several distributions, most of them with one random byte each.
/// A value fills as many slots as its probability covers whole. The few draws that meet an empty
/// slot go to an alias table of what is left (Marsaglia, Tsang and Wang, 2004).
class DrawTable {
 public:
  explicit DrawTable(size_t size);

  /// Adds a distribution, given as `size` weights with a positive sum.
  void Add(std::span<const double> weights);

  /// Draws `values[i]` from the `distributions[i]`th one added.
  void Draw(std::span<const uint16_t> distributions, RandomStream& random, Code* values) const;

 private:
  /// A power of two, up to 256.
  size_t slots_each_;
  std::vector<Code> slots_;
  AliasTable rest_;
};

}  // namespace twofold

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/raw_encoder.h"
#include "twofold/monitor.h"

namespace twofold {

/// Counts the protected cells that only a column's `other` takes in. Where those are most of them,
/// the schema probably spells the values otherwise than the file does.
class Strays {
 public:
  Strays() = default;
  Strays(const Schema& schema, const TableInfo& table, const RawEncoder& encoder);

  /// Looks at a sample of the block's rows.
  void Add(const CellBlock& block, const RawBatch& raw);
  void Report(Monitor& monitor) const;

 private:
  struct Lenient {
    std::string name;
    size_t column = 0;
    size_t position = 0;
    Code other = 0;
    /// The same column without `other`.
    Encoder strict;
    uint64_t strays = 0;
  };

  bool discovered_ = false;
  std::vector<Lenient> columns_;
  uint64_t rows_ = 0;
};

}  // namespace twofold

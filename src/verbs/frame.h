#pragma once

#include <string>
#include <vector>

#include "formats/typed/arrow_abi.h"
#include "output/tables/writer.h"

namespace twofold {

/// An output table in memory.
struct Frame {
  ArrowOwned<ArrowSchema> schema;
  /// At least one, because a table without rows still has its categories.
  std::vector<ArrowOwned<ArrowArray>> batches;
  /// The names of the unprotected columns.
  std::vector<std::string> kept;
};

/// Fills `frame`, which must outlive the sink.
[[nodiscard]] TableSink FrameSink(Frame& frame);

}  // namespace twofold

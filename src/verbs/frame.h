#pragma once

#include <string>
#include <vector>

#include "formats/typed/arrow_abi.h"
#include "output/tables/coded_writer.h"

namespace twofold {

/// A table in memory.
struct Frame {
  ArrowOwned<ArrowSchema> schema;
  /// An output has at least one, because a table without rows still has its categories.
  std::vector<ArrowOwned<ArrowArray>> batches;
  /// The names of the unprotected columns.
  std::vector<std::string> kept;
  /// One for each column, if the table was made from frames.
  std::vector<FrameColumn> codebook;
};

/// Fills `frame`, which must outlive the sink.
[[nodiscard]] TableSink FrameSink(Frame& frame);

}  // namespace twofold

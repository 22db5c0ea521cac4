#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "formats/typed/arrow_abi.h"
#include "input/reader.h"
#include "output/tables/writer.h"

// Tables cross between Python and C++ as Arrow capsules.

namespace twofold::python {

namespace nb = nanobind;

[[nodiscard]] inline bool IsFrame(nb::handle value) {
  return nb::hasattr(value, "__arrow_c_stream__");
}

/// Reads a pyarrow Table, which must outlive the source. Opening it takes the interpreter lock.
[[nodiscard]] TableSource FrameSource(nb::handle table, std::string name);

/// The cells of a pyarrow Table's first column, as every reader of Arrow spells them.
[[nodiscard]] nb::list SpellCells(nb::handle table);

/// Gathers an output table in memory, without the interpreter lock.
class FrameSink {
 public:
  [[nodiscard]] TableSink sink();
  /// Hands over what was written, as a pyarrow Table and the names of its unprotected columns, or
  /// gives None if the sink went unused. Needs the lock.
  [[nodiscard]] nb::object Take();

 private:
  class Writer;
  std::vector<std::string> kept_;
  ArrowOwned<ArrowSchema> schema_;
  std::vector<ArrowOwned<ArrowArray>> batches_;
};

/// Makes Parquet files go through pyarrow, so that a second copy of Arrow is never loaded.
void UsePyarrowForParquet();

}  // namespace twofold::python

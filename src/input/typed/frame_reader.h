#pragma once

#include <memory>
#include <span>
#include <string>

#include "formats/typed/arrow_abi.h"
#include "input/file_opener.h"

namespace twofold {

/// Where the rows of a frame are going.
enum class FrameDestination {
  kOther,
  kPackageFile,  ///< A Stata or SPSS file, which keeps the missing codes of kept cells.
  kFrame,        ///< Another frame, which keeps those and nominal categories.
};

/// Reads a data frame as ReadArrow does, with what `codebook` declares of some of its columns: a
/// label, a nominal measure, the unit of a duration as its `format`, or a package's dialect. Cells
/// in a dialect are codes, and StatDecoder says what they become. `schema` may be null.
[[nodiscard]] std::unique_ptr<TableReader> ReadFrame(ArrowOwned<ArrowArrayStream> stream,
                                                     std::string source, uint64_t rows,
                                                     std::span<const ColumnInfo> codebook,
                                                     const Schema* schema,
                                                     FrameDestination destination,
                                                     const NoteTaker& note);

/// Gives a code of `column` the one spelling that files have. False if it should be a number or a
/// tag, and is neither.
[[nodiscard]] bool RespellCode(const ColumnInfo& column, std::string& code);

}  // namespace twofold

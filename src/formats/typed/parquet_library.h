#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "formats/typed/arrow_abi.h"

namespace twofold {

/// All that twofold asks of Apache Arrow. Loading Arrow and what it links takes longer than a small
/// release does, so this lives in a library of its own that is loaded for the first Parquet file.
/// None of Arrow's messages, which can quote cells, comes out.
class ParquetLibrary {
 public:
  class Writer {
   public:
    virtual ~Writer() = default;
    [[nodiscard]] virtual bool Append(ArrowOwned<ArrowArray> batch) = 0;
    [[nodiscard]] virtual bool Finish() = 0;
  };
  /// Takes the next bytes of the file, or returns false.
  using Output = std::function<bool(std::string_view)>;

  virtual ~ParquetLibrary() = default;

  // Columns are decoded and encoded on up to `threads` threads, which are Arrow's own.

  /// A stream of validated batches and its number of rows; an empty stream for a damaged file.
  [[nodiscard]] virtual ArrowOwned<ArrowArrayStream> Read(const std::string& path, size_t threads,
                                                          uint64_t& rows) const = 0;
  /// Null on failure.
  [[nodiscard]] virtual std::unique_ptr<Writer> Write(ArrowOwned<ArrowSchema> schema,
                                                      size_t threads, Output output) const = 0;
};

}  // namespace twofold

extern "C" const twofold::ParquetLibrary* TwofoldParquetLibrary();

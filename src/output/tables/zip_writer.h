#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "output/tables/output_set.h"

namespace twofold {

/// Writes a zip archive from front to back. minizip would seek, and so could not write through a
/// StagedFile, which is what reports a full disk. Entries carry no date, so that runs repeat.
class ZipWriter {
 public:
  /// `name` is what messages call the file.
  ZipWriter(StagedFile& file, std::string name);
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;
  ~ZipWriter();

  /// Ends the current entry, if there is one, and starts the next.
  void Start(std::string_view entry);
  void Write(std::string_view bytes);
  void Finish();

 private:
  void Deflate(std::string_view bytes, int flush);
  void EndEntry();
  void Put(std::string_view bytes);

  StagedFile& file_;
  std::string name_;
  z_stream stream_{};
  std::string entry_;
  uint64_t entry_offset_ = 0;
  uint64_t checksum_ = 0;
  uint64_t offset_ = 0;
  uint64_t entries_ = 0;
  std::string directory_;
};

}  // namespace twofold

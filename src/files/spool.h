#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "files/temporary_file.h"

namespace twofold {

/// Records in a temporary file that has no name, so that nothing is left whatever happens.
/// It lives in TMPDIR, and must never be given a raw protected value.
class Spool {
 public:
  /// Where a record lies.
  struct Extent {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  Spool() { file_.Unlink(); }

  /// Both may be called from several threads at once.
  [[nodiscard]] Extent Write(std::string_view record);
  void Read(Extent extent, Buffer& record) const;

 private:
  TemporaryFile file_;
  std::atomic<uint64_t> size_ = 0;
};

}  // namespace twofold

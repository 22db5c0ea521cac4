#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "files/descriptor.h"

namespace twofold {

/// A hidden name in `folder` that nothing has.
[[nodiscard]] std::filesystem::path HiddenName(const std::filesystem::path& folder);

/// A file that vanishes unless it is renamed. Where the system allows, it has no name until one is
/// asked for, and so vanishes even if the process is killed.
class TemporaryFile {
 public:
  /// One in TMPDIR, that only its owner can read.
  TemporaryFile();
  /// `name` is what messages call it.
  TemporaryFile(std::filesystem::path folder, mode_t mode, const std::string& name);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const Descriptor& descriptor() const { return file_; }
  void Write(std::string_view bytes);
  /// Declares that the bytes will not be read back. The disk then starts on them early, so that
  /// a sync is short, and their memory is used again, which is cheaper than filling the cache.
  void WriteBehind() { write_behind_ = true; }
  void SetMode(mode_t mode);
  [[nodiscard]] const std::filesystem::path& Path();
  /// Removes its name, if it has one. It stays open.
  void Unlink();
  void CopyTo(Descriptor& destination);

 private:
  [[nodiscard]] std::string ProcPath() const;

  std::filesystem::path folder_;
  std::filesystem::path path_;
  Descriptor file_;
  bool write_behind_ = false;
  uint64_t written_ = 0;
  uint64_t started_ = 0;
};

}  // namespace twofold

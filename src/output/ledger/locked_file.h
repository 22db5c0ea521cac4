#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "files/descriptor.h"
#include "twofold/monitor.h"

namespace twofold {

/// A small file that one run at a time may hold. The system unlocks it if the process dies.
class LockedFile {
 public:
  /// Waits a while for another run that holds it, and then fails. A file that is absent is created,
  /// and removed again if it is still empty at the end.
  LockedFile(const std::filesystem::path& path, Monitor& monitor);
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile();

  /// Whether the file was absent.
  [[nodiscard]] bool created() const { return created_; }

  /// The whole text, which may have `max_bytes`. SMB lets only the descriptor that holds the lock
  /// read or write a locked file, so nothing may open it again.
  [[nodiscard]] std::string Read(size_t max_bytes);

  /// The file keeps its permissions and its group, so that colleagues can still write it.
  /// Once this returns, the new text survives a power cut. A crash before that leaves the old text
  /// or the new, whole.
  void Replace(std::string_view text);

 private:
  [[nodiscard]] bool TryLock();
  void CopyAccessTo(const Descriptor& next) const;

  std::string name_;
  std::filesystem::path path_;
  Descriptor file_;
  bool created_ = false;
};

}  // namespace twofold

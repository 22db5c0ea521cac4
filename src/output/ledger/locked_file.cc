#include "output/ledger/locked_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

#include "base/fail.h"
#include "files/temporary_file.h"
#include "formats/file_format.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

constexpr auto kLockInterval = std::chrono::milliseconds(50);
constexpr int kLockAttempts = 600;

}  // namespace

LockedFile::LockedFile(const fs::path& path, Monitor& monitor) : name_(path.string()), path_(path) {
  std::error_code ignored;
  if (path.empty() || IsStream(path) || fs::is_directory(path, ignored))
    FailUsage("{} must name a file.", Option("ledger"));
  for (int attempt = 0; !TryLock(); ++attempt) {
    if (attempt == 0) Note(monitor, "waiting for another run that holds {}.", name_);
    if (attempt == kLockAttempts)
      FailSystem("{} is locked by another run.\nTry again when that has ended.", name_);
    monitor.Progress("Waiting", 0, 0);
    std::this_thread::sleep_for(kLockInterval);
  }
  path_ = fs::canonical(path);
}

LockedFile::~LockedFile() {
  struct stat held = {};
  if (created_ && fstat(file_.number(), &held) == 0 && held.st_size == 0) unlink(path_.c_str());
}

bool LockedFile::TryLock() {
  created_ = access(path_.c_str(), F_OK) != 0;
  file_ = Descriptor::Open(path_, O_RDWR | O_CREAT, name_);
  if (!file_.TryLock()) {
    if (errno != EWOULDBLOCK && errno != EINTR) FailErrno("cannot lock " + name_);
    return false;
  }
  // The last holder may have replaced or removed the file that was opened.
  return file_.IsAt(path_);
}

std::string LockedFile::Read(size_t max_bytes) {
  file_.Rewind();
  return file_.ReadAll(max_bytes);
}

void LockedFile::CopyAccessTo(const Descriptor& next) const {
  const struct stat old = file_.Status();
  const struct stat fresh = next.Status();
  // Only root can give a file away, and others can give it only a group of their own.
  const bool same_group = fchown(next.number(), old.st_uid, old.st_gid) == 0 ||
                          fresh.st_gid == old.st_gid ||
                          fchown(next.number(), fresh.st_uid, old.st_gid) == 0;
  const bool group_has_more = ((old.st_mode >> 3) & ~old.st_mode & (S_IROTH | S_IWOTH)) != 0;
  if (!same_group && group_has_more) {
    FailSystem(
        "cannot write {} without locking out its group, to which you do not belong.\nJoin that "
        "group, or give the file another.",
        name_);
  }
  // Some file systems have no permissions or access lists, which is no reason to fail.
  fchmod(next.number(), old.st_mode & ACCESSPERMS);
#ifdef __linux__
  for (const char* list : {"system.posix_acl_access", "system.nfs4_acl"}) {
    std::string entries(XATTR_SIZE_MAX, '\0');
    const ssize_t size = fgetxattr(file_.number(), list, entries.data(), entries.size());
    if (size > 0) fsetxattr(next.number(), list, entries.data(), size, 0);
  }
#endif
}

void LockedFile::Replace(std::string_view text) {
  TemporaryFile next(path_.parent_path(), 0600, name_);
  next.Write(text);
  next.descriptor().Sync();
  // The new file is locked before it gets the name, so the lock never lapses.
  Descriptor locked = Descriptor::Open(next.Path(), O_RDWR, name_);
  CopyAccessTo(locked);
  if (!locked.TryLock() || std::rename(next.Path().c_str(), path_.c_str()) != 0) {
    FailErrno("cannot write " + name_);
  }
  file_ = std::move(locked);
  Descriptor::Open(path_.parent_path(), O_RDONLY | O_DIRECTORY, name_).Sync();
}

}  // namespace twofold

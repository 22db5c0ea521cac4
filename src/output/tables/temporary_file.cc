#include "output/tables/temporary_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/fail.h"
#include "base/files.h"
#include "privacy/random/key.h"

namespace twofold {
namespace {

constexpr uint64_t kWriteBehindBytes = uint64_t{8} << 20;
constexpr uint64_t kCachedBytes = uint64_t{16} << 20;
constexpr size_t kCopyBytes = size_t{1} << 18;

}  // namespace

std::filesystem::path HiddenName(const std::filesystem::path& folder) {
  return folder / (".twofold-" + ToHex(Key::Fresh().bytes()).substr(0, 16));
}

TemporaryFile::TemporaryFile(std::filesystem::path folder, mode_t mode, std::string name)
    : folder_(std::move(folder)), name_(std::move(name)) {
  ReserveStandardDescriptors();
#ifdef O_TMPFILE
  file_ = Descriptor(open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode), name_);
  if (file_.is_open() && access(ProcPath().c_str(), F_OK) == 0) return;
#endif
  path_ = HiddenName(folder_);
  const int number = open(path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  if (number < 0) FailErrno("cannot create " + name_);
  file_ = Descriptor(number, name_);
}

TemporaryFile::~TemporaryFile() {
  if (!path_.empty()) unlink(path_.c_str());
}

void TemporaryFile::Write(std::string_view bytes) {
  file_.Write(bytes);
  written_ += bytes.size();
  if (!write_behind_ || written_ - started_ < kWriteBehindBytes) return;
#ifdef SYNC_FILE_RANGE_WRITE
  sync_file_range(file_.number(), static_cast<off_t>(started_),
                  static_cast<off_t>(written_ - started_), SYNC_FILE_RANGE_WRITE);
  // This drops only what has reached the disk, and never waits.
  if (started_ > kCachedBytes) {
    posix_fadvise(file_.number(), 0, static_cast<off_t>(started_ - kCachedBytes),
                  POSIX_FADV_DONTNEED);
  }
#endif
  started_ = written_;
}

void TemporaryFile::Sync() {
  if (fsync(file_.number()) != 0 && errno != EINVAL) FailErrno("cannot write " + name_);
}

void TemporaryFile::SetMode(mode_t mode) {
  // Some file systems have no permissions, which is no reason to fail.
  fchmod(file_.number(), mode);
}

const std::filesystem::path& TemporaryFile::Path() {
  if (!path_.empty()) return path_;
  const std::filesystem::path path = HiddenName(folder_);
  if (linkat(AT_FDCWD, ProcPath().c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    FailErrno("cannot create " + name_);
  }
  return path_ = path;
}

void TemporaryFile::CopyTo(Descriptor& destination) {
  if (lseek(file_.number(), 0, SEEK_SET) != 0) FailErrno("cannot read " + name_);
  std::string piece(kCopyBytes, '\0');
  while (const size_t size = file_.Read(piece.data(), piece.size())) {
    destination.Write({piece.data(), size});
  }
}

std::string TemporaryFile::ProcPath() const {
  return fmt::format("/proc/self/fd/{}", file_.number());
}

}  // namespace twofold

#include "files/temporary_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <random>
#include <utility>

#include "base/fail.h"

namespace twofold {
namespace {

constexpr uint64_t kWriteBehindBytes = uint64_t{8} << 20;
constexpr uint64_t kCachedBytes = uint64_t{16} << 20;
constexpr size_t kCopyBytes = size_t{1} << 18;

std::string TemporaryFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

}  // namespace

std::filesystem::path HiddenName(const std::filesystem::path& folder) {
  std::random_device random;
  return folder / fmt::format(".twofold-{:08x}{:08x}", random(), random());
}

TemporaryFile::TemporaryFile()
    : TemporaryFile(
          TemporaryFolder(), 0600,
          fmt::format("a temporary file in {} (TMPDIR chooses the folder)", TemporaryFolder())) {}

TemporaryFile::TemporaryFile(std::filesystem::path folder, mode_t mode, const std::string& name)
    : folder_(std::move(folder)) {
#ifdef O_TMPFILE
  file_ = Descriptor::TryOpen(folder_, O_TMPFILE | O_RDWR, name, mode);
  if (file_.is_open() && access(ProcPath().c_str(), F_OK) == 0) return;
#endif
  path_ = HiddenName(folder_);
  file_ = Descriptor::Open(path_, O_CREAT | O_EXCL | O_RDWR, name, mode);
}

TemporaryFile::~TemporaryFile() { Unlink(); }

void TemporaryFile::Unlink() {
  if (!path_.empty()) unlink(path_.c_str());
  path_.clear();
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

void TemporaryFile::SetMode(mode_t mode) {
  // Some file systems have no permissions, which is no reason to fail.
  fchmod(file_.number(), mode);
}

const std::filesystem::path& TemporaryFile::Path() {
  if (!path_.empty()) return path_;
  const std::filesystem::path path = HiddenName(folder_);
  if (linkat(AT_FDCWD, ProcPath().c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    FailErrno("cannot create " + file_.name());
  }
  return path_ = path;
}

void TemporaryFile::CopyTo(Descriptor& destination) {
  file_.Rewind();
  std::string piece(kCopyBytes, '\0');
  while (const size_t size = file_.Read(piece.data(), piece.size())) {
    destination.Write({piece.data(), size});
  }
}

std::string TemporaryFile::ProcPath() const {
  return fmt::format("/proc/self/fd/{}", file_.number());
}

}  // namespace twofold

#include "files/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>
#include <utility>

#include "base/fail.h"
#include "base/waiting.h"

namespace twofold {
namespace {

[[noreturn]] void FailInterrupted() { throw Error(ErrorKind::kInterrupted, "interrupted."); }

}  // namespace

Descriptor::Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {
  struct stat status = {};
  may_block_ = number >= 0 && fstat(number, &status) == 0 && !S_ISREG(status.st_mode);
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(name_, other.name_);
  std::swap(may_block_, other.may_block_);
  std::swap(written_, other.written_);
  return *this;
}

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

Descriptor Descriptor::TryOpen(const std::filesystem::path& path, int flags,
                               const std::string& name, mode_t mode) {
  ReserveStandardDescriptors();
  const int number = open(path.c_str(), flags | O_CLOEXEC, mode);
  // Opening a named pipe waits for its other end.
  if (number < 0 && errno == EINTR) FailInterrupted();
  return number < 0 ? Descriptor() : Descriptor(number, name);
}

Descriptor Descriptor::Open(const std::filesystem::path& path, int flags, const std::string& name,
                            mode_t mode) {
  const std::string action = (flags == O_RDONLY       ? "cannot read "
                              : (flags & O_EXCL) != 0 ? "cannot create "
                                                      : "cannot write ") +
                             name;
  Descriptor file = TryOpen(path, flags, name, mode);
  if (!file.is_open()) FailErrno(action);
  return file;
}

Descriptor Descriptor::OpenInput(const std::filesystem::path& path) {
  const std::string name = path.string();
  Descriptor file = TryOpen(path, O_RDONLY, name);
  if (!file.is_open())
    FailInput(In(name), "cannot read the file: {}.", std::generic_category().message(errno));
  if (S_ISDIR(file.Status().st_mode)) FailInput(In(name), "this is a folder, not a file.");
  return file;
}

Descriptor Descriptor::Duplicate(int number, const std::string& name) {
  return {fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), name};
}

struct stat Descriptor::Status() const {
  struct stat status = {};
  if (fstat(number_, &status) != 0) FailErrno("cannot read " + name_);
  return status;
}

bool Descriptor::IsAt(const std::filesystem::path& path) const {
  const struct stat held = Status();
  struct stat named = {};
  return stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev &&
         held.st_ino == named.st_ino;
}

size_t Descriptor::Read(char* out, size_t size) {
  size_t done = 0;
  while (done < size) {
    Await(POLLIN);
    const ssize_t count = read(number_, out + done, size - done);
    if (count == 0) break;
    if (count > 0) {
      done += count;
    } else if (errno != EINTR && errno != EAGAIN) {
      FailErrno("cannot read " + name_);
    }
  }
  return done;
}

std::string Descriptor::ReadAll(size_t max_bytes) {
  std::string text;
  std::array<char, 1 << 16> piece{};
  for (size_t count = piece.size(); count == piece.size();) {
    count = Read(piece.data(), piece.size());
    text.append(piece.data(), count);
    if (text.size() > max_bytes) {
      FailInput(In(name_), "the file is larger than the limit of {} bytes.", max_bytes);
    }
  }
  return text;
}

void Descriptor::Rewind() {
  if (lseek(number_, 0, SEEK_SET) != 0) FailErrno("cannot read " + name_);
}

void Descriptor::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    Await(POLLOUT);
    // A pipe that is ready takes PIPE_BUF bytes without waiting.
    const size_t size = may_block_ ? std::min<size_t>(bytes.size(), PIPE_BUF) : bytes.size();
    const ssize_t count = write(number_, bytes.data(), size);
    if (count >= 0) {
      bytes.remove_prefix(count);
      written_ = true;
    } else if (errno != EINTR && errno != EAGAIN) {
      FailErrno("cannot write " + name_);
    }
  }
}

void Descriptor::ReadAt(uint64_t offset, char* out, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t count =
        pread(number_, out + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0) errno = EIO;
    if (count <= 0 && errno != EINTR) FailErrno("cannot read " + name_);
    if (count > 0) done += count;
  }
}

void Descriptor::WriteAt(uint64_t offset, std::string_view bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(number_, bytes.data() + done, bytes.size() - done,
                                 static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) FailErrno("cannot write " + name_);
    if (count > 0) done += count;
  }
}

void Descriptor::Sync() const {
  // EINVAL means that the file system has no such call.
  if (fsync(number_) != 0 && errno != EINVAL) FailErrno("cannot write " + name_);
}

bool Descriptor::TryLock() const { return flock(number_, LOCK_EX | LOCK_NB) == 0; }

void Descriptor::Await(short event) const {
  if (!may_block_) return;
  pollfd request{.fd = number_, .events = event, .revents = 0};
  while (true) {
    const int ready = poll(&request, 1, kWaitingInterval.count());
    const bool signalled = ready < 0 && errno == EINTR;
    if (ready != 0 && !signalled) return;
    if (!WhileWaiting::Check() && signalled) FailInterrupted();
  }
}

void ReserveStandardDescriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) >= 0) continue;
    // The lowest free number is given out, which is this one unless another thread came first.
    const int opened =
        open("/dev/null", (number == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
    if (opened < 0) FailErrno("cannot open /dev/null in place of a closed standard stream");
    if (opened > STDERR_FILENO) close(opened);
  }
}

}  // namespace twofold

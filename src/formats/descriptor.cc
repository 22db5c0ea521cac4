#include "formats/descriptor.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "base/fail.h"
#include "base/waiting.h"

namespace twofold {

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

void FailInterrupted() { throw Error(ErrorKind::kInterrupted, "interrupted."); }

}  // namespace twofold

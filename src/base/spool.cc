#include "base/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "base/fail.h"
#include "base/files.h"

namespace twofold {
namespace {

std::string TemporaryFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

[[noreturn]] void Fail(std::string_view verb) {
  FailErrno(fmt::format("cannot {} a temporary file in {} (TMPDIR chooses the folder)", verb,
                        TemporaryFolder()));
}

}  // namespace

Spool::Spool() {
  ReserveStandardDescriptors();
#ifdef O_TMPFILE
  descriptor_ = open(TemporaryFolder().c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor_ >= 0) return;
#endif
  std::string name = TemporaryFolder() + "/twofold-XXXXXX";
  descriptor_ = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) Fail("create");
  unlink(name.c_str());
}

Spool::~Spool() { close(descriptor_); }

Spool::Extent Spool::Write(std::string_view record) {
  const Extent extent{size_.fetch_add(record.size()), record.size()};
  for (size_t done = 0; done < record.size();) {
    const ssize_t count = pwrite(descriptor_, record.data() + done, record.size() - done,
                                 static_cast<off_t>(extent.offset + done));
    if (count < 0 && errno != EINTR) Fail("write");
    if (count > 0) done += count;
  }
  return extent;
}

void Spool::Read(Extent extent, Buffer& record) const {
  record.Resize(extent.size);
  for (size_t done = 0; done < extent.size;) {
    const ssize_t count = pread(descriptor_, record.data() + done, extent.size - done,
                                static_cast<off_t>(extent.offset + done));
    if (count == 0) errno = EIO;
    if (count <= 0 && errno != EINTR) Fail("read");
    if (count > 0) done += count;
  }
}

}  // namespace twofold

#include "steps/serve/report_log.h"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/fail.h"
#include "steps/lines/line_limits.h"

namespace twofold {

ReportLog::ReportLog(const Plan& plan, const std::filesystem::path& path)
    : name_(path.string()),
      file_(std::fopen(path.c_str(), "a+e"), std::fclose),
      parser_(plan),
      writer_(plan) {
  if (!file_) FailErrno("cannot write " + name_);
  if (!std::filesystem::is_regular_file(path)) FailUsage("{} is not a regular file.", name_);
  const int descriptor = fileno(file_.get());
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    FailUsage("another server is appending to {}.\nGive this one a file of its own.", name_);
  }
  std::string head(MaxLineBytes(plan) + 1, '\0');
  const ssize_t size = pread(descriptor, head.data(), head.size(), 0);
  if (size < 0) FailErrno("cannot read " + name_);
  if (size == 0) return;
  if (const auto flaw = parser_.Parse({head.data(), std::min<size_t>(size, head.find('\n'))})) {
    FailInput("{}, line 1: {}\nReports are appended only to a file of the same plan's reports.",
              name_, flaw->cause);
  }
  // A line that a crash cut short must not take the next report with it.
  char last = 0;
  if (pread(descriptor, &last, 1, lseek(descriptor, 0, SEEK_END) - 1) == 1 && last != '\n') {
    Write("\n");
  }
}

std::optional<Flaw> ReportLog::Append(std::string report) {
  // Both are white space between JSON values and invalid inside a string, but one ends no line.
  std::ranges::replace(report, '\n', '\r');
  const std::lock_guard lock(mutex_);
  if (std::optional<Flaw> flaw = parser_.Parse(report)) return flaw;
  Reports reports;
  parser_.Start(reports);
  parser_.AddTo(reports);
  Buffer line;
  try {
    writer_.Write(reports, line, parser_.nonce());
  } catch (const Error&) {
    return Flaw("the kept cells are too long.");
  }
  Write(line.view());
  ++appended_;
  return std::nullopt;
}

void ReportLog::Write(std::string_view bytes) {
  const int descriptor = fileno(file_.get());
  const off_t end = lseek(descriptor, 0, SEEK_END);
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) break;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  if (bytes.empty() && fsync(descriptor) == 0) return;
  const int cause = errno;
  if (ftruncate(descriptor, end) == 0) errno = cause;
  FailErrno("cannot write " + name_);
}

}  // namespace twofold

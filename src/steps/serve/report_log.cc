#include "steps/serve/report_log.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/names.h"
#include "steps/collect/line_cutter.h"
#include "steps/lines/line_limits.h"

namespace twofold {
namespace {

/// It stands between a nonce and the name of its key.
constexpr std::string_view kKeyMark = "/key:";

/// A new file survives a power cut only once its folder is on disk. Not every file system can tell.
void SyncFolderOf(const std::filesystem::path& path) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

ReportLog::ReportLog(const Plan& plan, std::filesystem::path path, std::string key_name,
                     Monitor& monitor)
    : plan_(plan),
      path_(std::move(path)),
      key_name_(std::move(key_name)),
      monitor_(monitor),
      parser_(plan),
      writer_(plan) {
  Open();
}

void ReportLog::Open() {
  const std::string name = path_.string();
  File file(std::fopen(path_.c_str(), "a+e"), std::fclose);
  if (!file) FailErrno("cannot write " + name);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path_, ignored)) {
    FailUsage("{} is not a regular file.", name);
  }
  const int descriptor = fileno(file.get());
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    FailUsage("another server is appending to {}.\nGive this one a file of its own.", name);
  }
  ReadNonces();
  // A line that a crash cut short must not take the next report with it.
  char last = 0;
  const bool cut =
      pread(descriptor, &last, 1, lseek(descriptor, 0, SEEK_END) - 1) == 1 && last != '\n';
  // A server that was killed may have written reports that are not on disk yet.
  if ((cut && write(descriptor, "\n", 1) != 1) || fsync(descriptor) != 0) {
    FailErrno("cannot write " + name);
  }
  SyncFolderOf(path_);
  size_ = lseek(descriptor, 0, SEEK_END);
  file_ = std::move(file);
}

void ReportLog::ReadNonces() {
  const std::unique_ptr<ByteSource> bytes = OpenBytes(path_);
  LineCutter cutter(*bytes, MaxLineBytes(plan_));
  uint64_t invalid = 0;
  uint64_t with_key = 0;
  uint64_t without_key = 0;
  for (Buffer block; cutter.Next(block);) {
    std::string_view text = block.view();
    for (uint64_t number = cutter.first_line(); !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(line.size() + 1);
      const std::optional<Flaw> flaw = parser_.Parse(line);
      if (flaw && number == 1) {
        FailInput("{}, line 1: {}\nReports are appended only to a file of the same plan's reports.",
                  path_.string(), flaw->cause);
      }
      if (flaw) {
        invalid += line.find_first_not_of(" \t\r") != std::string_view::npos;
      } else if (!parser_.nonce().empty()) {
        const std::string_view nonce = WithoutKeyName(parser_.nonce());
        ++(nonce == parser_.nonce() ? without_key : with_key);
        nonces_.Add(nonces_.DigestOf(nonce), parser_.Fingerprint());
      }
    }
  }
  if (!key_name_.empty() && without_key > 0 && with_key == 0) {
    monitor_.Warn(
        fmt::format("{} names no key: it is from before version 2.0, or from a server without {}.\n"
                    "Unless it "
                    "was made with this key, its people can answer a second time.",
                    path_.string(), Option("id")));
  }
  if (invalid == 0) return;
  monitor_.Warn(fmt::format("{} has {}, as a crash can leave.\nRead it with {}.", path_.string(),
                            Counted(invalid, "invalid line"), Option("skip-invalid")));
}

std::string_view ReportLog::WithoutKeyName(std::string_view nonce) const {
  const size_t mark = nonce.find(kKeyMark);
  if (mark == std::string_view::npos) return nonce;
  if (nonce.substr(mark + kKeyMark.size()) != key_name_) {
    FailUsage(
        "{} was made {}, so its people could answer a second time.\nStart the server with the {} "
        "and the {} that it had before.",
        path_.string(), key_name_.empty() ? "with sign-in" : "with another key", Option("id"),
        Option("key"));
  }
  return nonce.substr(0, mark);
}

struct stat ReportLog::Status() const {
  struct stat status = {};
  if (fstat(fileno(file_.get()), &status) != 0) FailErrno("cannot examine " + path_.string());
  return status;
}

void ReportLog::FollowName() {
  if (file_) {
    const struct stat held = Status();
    struct stat named = {};
    const bool in_place = stat(path_.c_str(), &named) == 0 && named.st_dev == held.st_dev &&
                          named.st_ino == held.st_ino;
    if (in_place && held.st_size == size_) return;
    // To acknowledge a resent report that is in no file any more would lose it.
    const bool lost = held.st_nlink == 0 || held.st_size != size_;
    if (lost) nonces_ = Nonces();
    file_.reset();
    monitor_.Warn(fmt::format(
        "{} was {} while the server ran.\nReports go on under that name. Tally the earlier ones "
        "with them, if you still have them.",
        path_.string(),
        in_place ? "changed"
        : lost   ? "removed"
                 : "moved"));
  }
  Open();
}

bool ReportLog::Has(std::string_view nonce) {
  FollowName();
  return nonces_.Check(nonces_.DigestOf(nonce), 0) != Nonces::Verdict::kNew;
}

ReportLog::Outcome ReportLog::Append(std::string report, std::string_view nonce) {
  FollowName();
  // Both are white space between JSON values and invalid inside a string, but one ends no line.
  std::ranges::replace(report, '\n', '\r');
  if (const std::optional<Flaw> flaw = parser_.Parse(report)) throw Flaw(*flaw);
  if (nonce.empty()) nonce = parser_.nonce();
  if (nonce.find(kKeyMark) != std::string_view::npos)
    throw Flaw(fmt::format("a `nonce` may not hold \"{}\".", kKeyMark));
  const Nonces::Digest digest = nonces_.DigestOf(nonce);
  const Nonces::Verdict verdict = nonces_.Check(digest, parser_.Fingerprint());
  if (verdict != Nonces::Verdict::kNew) return {verdict, parser_.nonce()};

  Reports reports;
  parser_.Start(reports);
  parser_.AddTo(reports);
  Buffer line;
  try {
    writer_.Write(
        reports, line,
        key_name_.empty() ? std::string(nonce) : fmt::format("{}{}{}", nonce, kKeyMark, key_name_));
  } catch (const Error&) {
    throw Flaw("the kept cells are too long.");
  }
  Write(line.view());
  if (!nonce.empty()) nonces_.Add(digest, parser_.Fingerprint());
  ++appended_;
  return {verdict, parser_.nonce()};
}

void ReportLog::Write(std::string_view bytes) {
  const int descriptor = fileno(file_.get());
  const off_t end = size_ + static_cast<off_t>(bytes.size());
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) break;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  if (!bytes.empty() || fsync(descriptor) != 0) {
    const int cause = errno;
    if (ftruncate(descriptor, size_) == 0) errno = cause;
    FailErrno("cannot write " + path_.string());
  }
  size_ = end;
  if (const struct stat status = Status(); status.st_nlink == 0 || status.st_size < end) {
    FailSystem("{} was removed or emptied while a report was written.", path_.string());
  }
}

}  // namespace twofold

#include "steps/serve/report_log.h"

#include <fcntl.h>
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
  Descriptor file = Descriptor::Open(path_, O_RDWR | O_CREAT | O_APPEND, name);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path_, ignored)) {
    FailUsage("{} is not a regular file.", name);
  }
  if (!file.TryLock() && errno == EWOULDBLOCK) {
    FailUsage("another server is appending to {}.\nGive this one a file of its own.", name);
  }
  ReadNonces();
  // A line that a crash cut short must not take the next report with it.
  char last = '\n';
  if (const off_t size = file.Status().st_size; size > 0) file.ReadAt(size - 1, &last, 1);
  if (last != '\n') file.Write("\n");
  // A server that was killed may have written reports that are not on disk yet.
  file.Sync();
  // A new file survives a power cut only once its folder is on disk. The server may not be allowed
  // to open the folder, which is no reason to fail.
  const Descriptor folder = Descriptor::TryOpen(std::filesystem::absolute(path_).parent_path(),
                                                O_RDONLY | O_DIRECTORY, name);
  if (folder.is_open()) folder.Sync();
  size_ = file.Status().st_size;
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
        FailInput(AtLine(path_.string(), 1),
                  "{}\nReports are appended only to a file of the same plan's reports.",
                  flaw->cause);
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
    Warn(monitor_,
         "{} names no key: it is from before version 2.0, or from a server without {}.\n"
         "Unless it "
         "was made with this key, its people can answer a second time.",
         path_.string(), Option("id"));
  }
  if (invalid == 0) return;
  Warn(monitor_, "{} has {}, as a crash can leave.\nRead it with {}.", path_.string(),
       Counted(invalid, "invalid line"), Option("skip-invalid"));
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

void ReportLog::FollowName() {
  if (file_.is_open()) {
    const struct stat held = file_.Status();
    const bool in_place = file_.IsAt(path_);
    if (in_place && held.st_size == size_) return;
    // To acknowledge a resent report that is in no file any more would lose it.
    const bool lost = held.st_nlink == 0 || held.st_size != size_;
    if (lost) nonces_ = Nonces();
    file_ = Descriptor();
    Warn(monitor_,
         "{} was {} while the server ran.\nReports go on under that name. Tally the earlier ones "
         "with them, if you still have them.",
         path_.string(),
         in_place ? "changed"
         : lost   ? "removed"
                  : "moved");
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
  const off_t end = size_ + static_cast<off_t>(bytes.size());
  try {
    file_.Write(bytes);
    file_.Sync();
  } catch (const Error&) {
    // Half a line must not stay in the file. If it does, FollowName sees the size and reopens it.
    [[maybe_unused]] const int failed = ftruncate(file_.number(), size_);
    throw;
  }
  size_ = end;
  if (const struct stat status = file_.Status(); status.st_nlink == 0 || status.st_size < end) {
    FailSystem("{} was removed or emptied while a report was written.", path_.string());
  }
}

}  // namespace twofold

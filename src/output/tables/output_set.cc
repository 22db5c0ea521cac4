#include "output/tables/output_set.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <utility>

#include "base/fail.h"
#include "files/renames.h"
#include "files/temporary_file.h"
#include "formats/sha256.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBufferBytes = size_t{1} << 16;
constexpr int kMaxLinks = 40;

/// The open descriptor that `path` stands for, if any.
std::optional<int> DescriptorOf(const fs::path& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return std::nullopt;
  const std::string name = path.filename();
  int number = -1;
  std::from_chars(name.data(), name.data() + name.size(), number);
  return number;
}

/// The absolute path that writing to `path` would reach, even through a dangling link.
fs::path Resolve(const fs::path& path) {
  if (path.empty()) FailUsage("the name of an output is empty.");
  std::error_code error;
  fs::path target = fs::absolute(path);
  for (int links = 0; links < kMaxLinks && fs::is_symlink(target, error); ++links) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  target = fs::weakly_canonical(target, error);
  if (error) FailSystem("cannot write {}: {}.", path.string(), error.message());
  return target.has_filename() ? target : target.parent_path();
}

fs::file_status Status(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

bool Same(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

void RequireParent(const fs::path& path, const fs::path& target) {
  if (fs::is_directory(Status(target.parent_path()))) return;
  FailSystem("cannot write {}: its folder does not exist.", path.string());
}

}  // namespace

class OutputSet::File : public StagedFile {
 public:
  /// A stream: nothing reaches it before Send.
  explicit File(const fs::path& path)
      : name_(path == "-" ? "to standard output" : path.string()), target_(path), stream_(true) {}

  File(const fs::path& path, fs::path target, bool secret)
      : name_(path.string()), target_(std::move(target)) {
    staged_.emplace(target_.parent_path(), secret ? 0600 : 0666, name_);
    const fs::file_status old = Status(target_);
    if (fs::exists(old) && !secret) {
      staged_->SetMode(static_cast<mode_t>(old.permissions() & fs::perms::all));
    }
    // A power cut must not cost a key, or both the old file and the new. Any other output can
    // be left to the system, as a copied file is.
    durable_ = secret || fs::exists(old);
    staged_->WriteBehind();
  }

  void Write(std::string_view bytes) override {
    if (checksum_) checksum_->Add(bytes);
    if (buffer_.size() + bytes.size() <= kBufferBytes) {
      buffer_ += bytes;
    } else {
      Flushed().Write(bytes);
    }
  }

  fs::path Path() override {
    lent_ = true;
    return Flushed().Path();
  }

  void KeepChecksum(const fs::path& path) {
    checksum_.emplace();
    staged_as_ = path;
  }

  void AddChecksum(std::map<fs::path, std::string>& checksums) {
    if (checksum_) checksums[staged_as_] = lent_ ? Sha256::OfFile(Path()) : checksum_->Finish();
    checksum_.reset();
  }

  void Complete() {
    if (stream_) return;
    Flushed();
    if (durable_) staged_->descriptor().Sync();
  }

  void Send(bool& sent) {
    if (!stream_) return;
    const std::optional<int> inherited = DescriptorOf(target_);
    Descriptor destination = inherited ? Descriptor::Duplicate(*inherited, name_)
                                       : Descriptor::Open(target_, O_WRONLY, name_);
    try {
      if (staged_) staged_->CopyTo(destination);
      destination.Write(buffer_);
    } catch (...) {
      sent |= destination.written();
      throw;
    }
    sent = true;
  }

  void Publish(Renames& renames, bool force) {
    if (!stream_) renames.Move(staged_->Path(), target_, force);
  }

 private:
  TemporaryFile& Flushed() {
    if (!staged_) staged_.emplace();
    staged_->Write(buffer_);
    buffer_.clear();
    return *staged_;
  }

  std::string name_;
  fs::path target_;
  bool stream_ = false;
  bool durable_ = false;
  std::string buffer_;
  std::optional<TemporaryFile> staged_;
  std::optional<Sha256> checksum_;
  fs::path staged_as_;
  /// Whether a library has had its path, and so may have written past the checksum.
  bool lent_ = false;
};

OutputSet::OutputSet(std::vector<fs::path> inputs, bool force)
    : inputs_(std::move(inputs)), force_(force) {
  std::erase(inputs_, fs::path());
  std::ranges::replace(inputs_, fs::path("-"), fs::path("/dev/stdin"));
}

OutputSet::~OutputSet() {
  files_.clear();
  std::error_code ignored;
  for (const Folder& folder : folders_) fs::remove_all(folder.staged, ignored);
}

StagedFile& OutputSet::Stage(const fs::path& path, bool secret) {
  const std::optional<int> inherited = DescriptorOf(path);
  if (inherited || fs::is_other(Status(path))) {
    const fs::path target = inherited ? fs::path(fmt::format("/dev/fd/{}", *inherited)) : path;
    if (fs::is_regular_file(Status(target))) RefuseInput(path, target);
    if (path != "/dev/null") Claim(path, target);
    return Add(path, std::make_unique<File>(path));
  }
  fs::path target = Resolve(path);
  RefuseInput(path, target);
  if (fs::is_directory(Status(target)) || !path.has_filename()) {
    FailUsage("{} is a folder, and this output is a file.", path.string());
  }
  if (!force_ && fs::exists(Status(target))) {
    FailUsage("{} already exists.\nPass {} to replace it.", path.string(), Option("force"));
  }
  for (const Folder& folder : folders_) {
    if (target.parent_path() == folder.target) target = folder.staged / target.filename();
  }
  Claim(path, target);
  RequireParent(path, target);
  return Add(path, std::make_unique<File>(path, target, secret));
}

StagedFile& OutputSet::Add(const fs::path& path, std::unique_ptr<File> file) {
  if (checksums_) file->KeepChecksum(path);
  return *files_.emplace_back(std::move(file));
}

std::map<fs::path, std::string> OutputSet::Checksums() {
  std::map<fs::path, std::string> checksums;
  for (const auto& file : files_) file->AddChecksum(checksums);
  return checksums;
}

fs::path OutputSet::StageFolder(const fs::path& path) {
  if (path == "-") FailUsage("this output is a folder, so it cannot go to standard output.");
  const fs::path target = Resolve(path);
  RefuseInput(path, target);
  Claim(path, target);
  RequireParent(path, target);
  const bool exists = fs::exists(Status(target));
  if (exists && !fs::is_directory(Status(target))) {
    FailUsage("{} is a file, and this output is a folder.", path.string());
  }
  std::error_code ignored;
  for (const fs::path& input : inputs_) {
    if (IsWithin(fs::weakly_canonical(fs::absolute(input), ignored), target)) {
      FailUsage("{} holds the input {}.\nChoose another folder.", path.string(), input.string());
    }
  }
  if (exists && !force_ && !fs::is_empty(target, ignored)) {
    FailUsage("{} already exists.\nPass {} to replace files in it.", path.string(),
              Option("force"));
  }
  const fs::path staged = HiddenName(exists ? target : target.parent_path());
  if (mkdir(staged.c_str(), 0777) != 0) FailErrno("cannot create " + path.string());
  folders_.push_back({target, staged});
  return staged;
}

void OutputSet::Commit(const std::function<void()>& last_step) {
  // What can fail slowly comes first, and what cannot be taken back comes last of that.
  for (const auto& file : files_) file->Complete();
  last_step();
  for (const auto& file : files_) file->Send(sent_);
  Renames renames;
  for (const auto& file : files_) file->Publish(renames, force_);
  for (const Folder& folder : folders_) {
    if (!fs::is_directory(Status(folder.target))) {
      renames.Move(folder.staged, folder.target, /*replace=*/false);
      continue;
    }
    const std::vector<fs::path> entries(fs::directory_iterator(folder.staged), {});
    for (const fs::path& entry : entries) {
      const fs::path target = folder.target / entry.filename();
      RefuseInput(target, target);
      renames.Move(entry, target, force_);
    }
  }
  renames.Keep();
  files_.clear();
  std::error_code ignored;
  for (const Folder& folder : std::exchange(folders_, {})) fs::remove(folder.staged, ignored);
}

void OutputSet::RefuseInput(const fs::path& path, const fs::path& target) const {
  const auto is_target = [&](const fs::path& input) {
    std::error_code not_a_folder;
    return Same(input, target) ||
           std::any_of(fs::directory_iterator(input, not_a_folder), fs::directory_iterator(),
                       [&](const fs::path& entry) { return Same(entry, target); });
  };
  if (std::ranges::any_of(inputs_, is_target)) {
    FailUsage("{} is an input, and is never overwritten.\nChoose another name for the output.",
              path == "-" ? "standard output" : path.string());
  }
}

void OutputSet::Claim(const fs::path& path, const fs::path& target) {
  if (std::ranges::find(claimed_, target) != claimed_.end()) {
    FailUsage("two outputs would both go to {}.\nGive each its own name.",
              path == "-" ? "standard output" : path.string());
  }
  claimed_.push_back(target);
}

}  // namespace twofold

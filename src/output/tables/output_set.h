#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace twofold {

/// An output being written, out of sight until its OutputSet commits.
class StagedFile {
 public:
  virtual ~StagedFile() = default;
  /// Appends. A full disk or a closed pipe is a system error.
  virtual void Write(std::string_view bytes) = 0;
  /// A path to the staged bytes, for libraries that insist on opening the file themselves.
  [[nodiscard]] virtual std::filesystem::path Path() = 0;
};

/// The outputs of one run. They appear together at Commit, or not at all: destroying the set
/// before that leaves earlier files as they were, and no new or temporary ones.
class OutputSet {
 public:
  /// No output may be one of `inputs`, through a link either. Without `force`, none may exist.
  OutputSet(std::vector<std::filesystem::path> inputs, bool force);
  ~OutputSet();

  /// Checks `path` and stages it. Call it before the long work, so that a refusal is quick.
  /// "-" is standard output. A secret file is readable by its owner alone. Standard
  /// output, pipes and devices receive their bytes at Commit, just before the files appear.
  StagedFile& Stage(const std::filesystem::path& path, bool secret = false);

  /// Stages a folder and returns where to create its files. In a folder that exists already,
  /// Commit replaces files of the same names and leaves the others.
  std::filesystem::path StageFolder(const std::filesystem::path& path);

  /// Has the files that are staged from now on keep a checksum.
  void KeepChecksums() { checksums_ = true; }
  /// The SHA-256 of each of those as it is now, by the path that it was staged with. Call it once.
  [[nodiscard]] std::map<std::filesystem::path, std::string> Checksums();

  /// `last_step` runs once the files are complete, before any appears. If it throws, none does.
  void Commit(const std::function<void()>& last_step = [] {});
  /// Whether a byte has reached a stream. That cannot be taken back if Commit fails.
  [[nodiscard]] bool sent() const { return sent_; }

 private:
  class File;
  struct Folder {
    std::filesystem::path target;
    std::filesystem::path staged;
  };

  StagedFile& Add(const std::filesystem::path& path, std::unique_ptr<File> file);
  void RefuseInput(const std::filesystem::path& path, const std::filesystem::path& target) const;
  void Claim(const std::filesystem::path& path, const std::filesystem::path& target);

  std::vector<std::filesystem::path> inputs_;
  bool force_;
  bool checksums_ = false;
  bool sent_ = false;
  std::vector<std::filesystem::path> claimed_;
  std::vector<std::unique_ptr<File>> files_;
  std::vector<Folder> folders_;
};

}  // namespace twofold

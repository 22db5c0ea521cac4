#pragma once

#include <filesystem>
#include <vector>

namespace twofold {

/// A group of renames. Unless Keep is called, destruction undoes them all.
class Renames {
 public:
  Renames() = default;
  Renames(const Renames&) = delete;
  Renames& operator=(const Renames&) = delete;
  ~Renames();

  /// Moves a file or folder. Without `replace`, nothing may be at `to`.
  void Move(const std::filesystem::path& from, const std::filesystem::path& to, bool replace);

  /// Deletes what was replaced.
  void Keep();

 private:
  struct Step {
    std::filesystem::path from;
    std::filesystem::path to;
    /// Where the file that was at `to` is kept; empty if there was none.
    std::filesystem::path backup;
  };

  std::vector<Step> steps_;
};

}  // namespace twofold

#include "files/renames.h"

#include <unistd.h>

#include <cstdio>

#include "base/fail.h"
#include "files/temporary_file.h"

namespace twofold {

namespace fs = std::filesystem;

Renames::~Renames() {
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (step->backup.empty()) {
      std::rename(step->to.c_str(), step->from.c_str());
    } else if (std::rename(step->backup.c_str(), step->to.c_str()) == 0) {
      // Renaming one link of a file onto another leaves both.
      unlink(step->backup.c_str());
    }
  }
}

void Renames::Move(const fs::path& from, const fs::path& to, bool replace) {
  const std::string action = "cannot write " + to.string();
  std::error_code ignored;
  const fs::file_status present = fs::symlink_status(to, ignored);
  if (!fs::exists(present)) {
    if (std::rename(from.c_str(), to.c_str()) != 0) FailErrno(action);
    steps_.push_back({from, to, {}});
    return;
  }
  if (fs::is_directory(present)) FailSystem("{}: a folder has that name.", action);
  if (!replace) FailSystem("{}: another program created it during this run.", action);
  // With a second link as the backup, `to` never ceases to exist.
  const fs::path backup = HiddenName(to.parent_path());
  if (link(to.c_str(), backup.c_str()) != 0 && std::rename(to.c_str(), backup.c_str()) != 0) {
    FailErrno(action);
  }
  steps_.push_back({from, to, backup});
  if (std::rename(from.c_str(), to.c_str()) != 0) FailErrno(action);
}

void Renames::Keep() {
  for (const Step& step : steps_) {
    if (!step.backup.empty()) unlink(step.backup.c_str());
  }
  steps_.clear();
}

}  // namespace twofold

#include "app/folder.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

#include "app/refusal.h"
#include "files/renames.h"
#include "files/small_file.h"
#include "files/temporary_file.h"

namespace twofold::app {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kOwnFolder = ".twofold";

bool IsHidden(const fs::path& name) { return name != "." && name.native().starts_with('.'); }

void WriteWhole(const fs::path& path, std::string_view text, mode_t mode, bool replace) {
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  TemporaryFile file(target.parent_path(), mode, path);
  if (replace && fs::exists(target))
    file.SetMode(static_cast<mode_t>(fs::status(target).permissions()));
  file.Write(text);
  file.descriptor().Sync();
  Renames renames;
  renames.Move(file.Path(), target, replace);
  renames.Keep();
}

}  // namespace

std::string Compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Folder::Folder(const fs::path& path) {
  std::error_code error;
  if (!fs::is_directory(path, error))
    FailUsage("{} is not a folder.\nName the folder that holds your tables.", path.string());
  root_ = fs::canonical(path);
  lock_ = Descriptor::Open(root_, O_RDONLY | O_DIRECTORY, path);
  // A network disk may be unable to lock a folder. The ledger has a lock of its own.
  if (!lock_.TryLock() && errno == EWOULDBLOCK) {
    FailUsage("another workbench has {} open.\nUse the address that it printed, or stop it first.",
              path.string());
  }
  fs::current_path(root_);
  if (!Holds(kOwnFolder))
    FailInput("{} leads out of the folder.\nRemove it.", (path / kOwnFolder).string());
}

bool Folder::Holds(const fs::path& path) const {
  std::error_code error;
  fs::path reached = root_;
  for (const fs::path& step : path) {
    reached /= step;
    if (!fs::is_symlink(reached, error)) continue;
    // This fails for a link that leads nowhere, through which a file could be made outside.
    reached = fs::canonical(reached, error);
    if (error || std::ranges::mismatch(root_, reached).in1 != root_.end()) return false;
  }
  return !fs::is_other(reached, error);
}

std::string Folder::Inside(const std::string& path) const {
  const fs::path given = path;
  if (path.empty() || path.find('\0') != std::string::npos || given.is_absolute() ||
      std::ranges::any_of(given, IsHidden) || !Holds(given)) {
    throw Refusal{Refusal::Status::kForbidden,
                  fmt::format("“{}” is not an ordinary file inside the workbench’s folder.", path),
                  "The workbench follows no path or link that leads out of it."};
  }
  // Such a name would pass for a flag, or for standard input.
  return path.starts_with('-') ? "./" + path : path;
}

std::string Folder::TableInside(const std::string& path) const {
  std::string inside = Inside(path);
  // A list shows such a name with replacement characters.
  if (path.find("\uFFFD") != std::string::npos && !fs::exists(inside)) {
    throw Refusal{Refusal::Status::kUnknown, fmt::format("the name “{}” is not in UTF-8.", path),
                  "Rename the file."};
  }
  if (!fs::is_directory(inside)) return inside;
  for (const fs::directory_entry& entry : fs::directory_iterator(inside)) {
    std::error_code ignored;
    if (!IsHidden(entry.path().filename()) && !entry.is_directory(ignored))
      std::ignore = Inside(entry.path());
  }
  return inside;
}

fs::path Folder::Own(const std::string& name) const {
  fs::path path = fs::path(kOwnFolder) / name;
  if (!Holds(path)) FailInput("{} leads out of the folder.\nRemove it.", path.string());
  return path;
}

Json Folder::ReadOwn(const std::string& name) const {
  const fs::path path = Own(name);
  return fs::exists(path) ? ParseJson(ReadSmallFile(path, kMostBytes), (root_ / path).string())
                          : Json();
}

void Folder::WriteOwn(const std::string& name, std::string_view text) const {
  const fs::path path = Own(name);
  if (mkdir(path.parent_path().c_str(), S_IRWXU) != 0 && errno != EEXIST)
    FailErrno("cannot save your work in " + root_.string());
  WriteWhole(path, text, S_IRUSR | S_IWUSR, /*replace=*/true);
}

Json Folder::List(const std::string& path) const {
  Json entries = Json::array();
  for (const fs::directory_entry& entry : fs::directory_iterator(Inside(path))) {
    const fs::path name = entry.path().filename();
    if (IsHidden(name) || !Holds(entry.path())) continue;
    std::error_code ignored;
    const bool is_folder = entry.is_directory(ignored);
    entries.push_back({{"name", name.string()},
                       {"folder", is_folder},
                       {"size", is_folder ? 0 : entry.file_size(ignored)}});
  }
  return entries;
}

void Folder::Save(const std::string& path, std::string_view text, bool replace) const {
  const std::string inside = Inside(path);
  if (fs::exists(inside)) {
    if (ReadSmallFile(inside, kMostBytes) == text) return;
    if (!replace) throw Refusal{Refusal::Status::kConflict, fmt::format("{} exists.", path)};
  }
  WriteWhole(inside, text, DEFFILEMODE, replace);
}

}  // namespace twofold::app

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/json.h"
#include "files/descriptor.h"

namespace twofold::app {

/// The steward's folder, which no path leaves. It becomes the working directory, so that messages,
/// the ledger and the commands that are shown all name files as the steward does.
class Folder {
 public:
  /// Only one workbench at a time may have a folder open.
  explicit Folder(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  /// A path from the page, which need not exist. It is refused if it is hidden, is no ordinary file
  /// or folder, or leads outside by ".." or a link.
  [[nodiscard]] std::string Inside(const std::string& path) const;
  /// The same for a table. A folder is refused if one of its files is.
  [[nodiscard]] std::string TableInside(const std::string& path) const;

  /// A file of the workbench's own, in a hidden folder that only the steward can read.
  [[nodiscard]] std::filesystem::path Own(const std::string& name) const;
  /// Null if that file does not exist.
  [[nodiscard]] Json ReadOwn(const std::string& name) const;
  void WriteOwn(const std::string& name, std::string_view text) const;

  /// The `name`, `size` and `folder` of each entry of a folder that Inside would take.
  [[nodiscard]] Json List(const std::string& path) const;

  /// Saves a text whole or not at all. A file with another text is refused unless `replace`.
  void Save(const std::string& path, std::string_view text, bool replace) const;

 private:
  [[nodiscard]] bool Holds(const std::filesystem::path& path) const;

  std::filesystem::path root_;
  Descriptor lock_;
};

/// The most bytes of a request, and of a file that the workbench reads whole.
inline constexpr size_t kMostBytes = size_t{64} << 20;

/// Without indentation. Bytes that are not UTF-8, as in a file's name, are replaced.
[[nodiscard]] std::string Compact(const Json& json);

}  // namespace twofold::app

#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace twofold {

/// What a recipient knows the files of a release by, without the publisher's folders.
struct PublishedFiles {
  /// A file, a database or a folder. Empty if the table went to memory or to a stream.
  std::string table;
  std::string receipt;
  /// For a folder, the name of each file in it.
  std::vector<std::string> parts;
};

/// Lines that load a release and compute one interval, and the command that writes its replicates.
struct ExampleCode {
  std::string python;
  std::string r;
  std::string shell;
};

[[nodiscard]] ExampleCode ExampleCodeFor(const Json& receipt, const PublishedFiles& files);

}  // namespace twofold

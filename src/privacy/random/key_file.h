#pragma once

#include <filesystem>
#include <string>

#include "privacy/random/key.h"

namespace twofold {

/// The contents of a key file that holds a fresh key.
[[nodiscard]] std::string NewKeyFile();

struct StoredKey {
  Key key;
  /// A key of format 1 is from version 1.0, whose plans it must keep in order to repeat its noise.
  int format = 1;
};

[[nodiscard]] StoredKey LoadKey(const std::filesystem::path& path);

}  // namespace twofold

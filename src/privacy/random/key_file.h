#pragma once

#include <filesystem>
#include <string>

#include "privacy/random/keying.h"

namespace twofold {

/// The contents of a key file that holds a fresh key, and names this version.
[[nodiscard]] std::string NewKeyFile();

struct StoredKey {
  Key key;
  KeyAge age;
};

/// A key of a later major version is a usage error, since its noise is not known here.
[[nodiscard]] StoredKey LoadKey(const std::filesystem::path& path);

}  // namespace twofold

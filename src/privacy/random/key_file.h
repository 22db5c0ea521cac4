#pragma once

#include <filesystem>
#include <string>

#include "privacy/random/keying.h"

namespace twofold {

/// The contents of a key file that holds a fresh key, and names this version and `arithmetic`.
[[nodiscard]] std::string NewKeyFile(const std::string& arithmetic);

struct StoredKey {
  Key key;
  KeyAge age;
  /// The ArithmeticFingerprint of the machine that made it. Empty before version 2.1.
  std::string arithmetic;
};

/// A key of a later major version is a usage error, since its noise is not known here.
[[nodiscard]] StoredKey LoadKey(const std::filesystem::path& path);

}  // namespace twofold

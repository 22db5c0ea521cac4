#include "privacy/random/key_file.h"

#include <charconv>

#include "base/files.h"
#include "base/json.h"

namespace twofold {

std::string NewKeyFile() {
  Json json = StartStored("key", 2);
  json["key"] = ToHex(Key::Fresh().bytes());
  return FormatJson(json);
}

StoredKey LoadKey(const std::filesystem::path& path) {
  constexpr size_t kMaxBytes = 4096;
  const std::string source = path.string();
  const Json json = ParseJson(ReadSmallFile(path, kMaxBytes), source);
  const auto hex =
      ReadStored(json, "key", source, [&] { return json.at("key").get<std::string>(); });
  Key::Bytes bytes{};
  bool valid = hex.size() == 2 * bytes.size();
  for (size_t i = 0; valid && i < bytes.size(); ++i) {
    const char* digits = &hex[2 * i];
    valid = std::from_chars(digits, digits + 2, bytes[i], 16).ptr == digits + 2;
  }
  if (!valid) {
    FailInput("{}: a key is 64 hexadecimal digits.\nMake one with `twofold keygen`.", source);
  }
  return {Key(bytes), json["format"].get<int>()};
}

}  // namespace twofold

#include "privacy/random/key_file.h"

#include <charconv>

#include "base/json.h"
#include "files/small_file.h"
#include "twofold/version.h"

namespace twofold {
namespace {

/// The number before the first dot, or 0 if there is none.
int MajorOf(std::string_view version) {
  int major = 0;
  std::from_chars(std::to_address(version.begin()), std::to_address(version.end()), major);
  return major;
}

KeyAge AgeOf(const Json& json, const std::string& source) {
  if (json.at("format") == 1) return KeyAge::kVersion1;
  const int major = MajorOf(json.value("version", ""));
  if (major > MajorOf(Version())) {
    FailUsage(In(source),
              "this key is from a later version of twofold, whose noise this one may not repeat.\n"
              "Upgrade twofold, or make a new key with `twofold keygen`, which spends ε again.");
  }
  return major < 2 ? KeyAge::kBefore2 : KeyAge::kCurrent;
}

}  // namespace

std::string NewKeyFile(const std::string& arithmetic) {
  Json json = StartStored("key", 2);
  json["version"] = Version();
  json["arithmetic"] = arithmetic;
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
    FailInput(In(source), "a key is 64 hexadecimal digits.\nMake one with `twofold keygen`.");
  }
  return ReadStored(json, "key", source, [&] {
    return StoredKey{Key(bytes), AgeOf(json, source), json.value("arithmetic", "")};
  });
}

}  // namespace twofold

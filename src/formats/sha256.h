#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace twofold {

/// The checksum that `sha256sum` prints.
class Sha256 {
 public:
  Sha256();

  void Add(std::string_view bytes);
  /// 64 hexadecimal digits. Nothing may be added afterwards.
  [[nodiscard]] std::string Finish();

  [[nodiscard]] static std::string OfFile(const std::filesystem::path& path);
  /// That of the lines which `sha256sum` prints for these files, given as name and checksum.
  [[nodiscard]] static std::string OfListing(const std::map<std::string, std::string>& files);

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace twofold

// OpenSSL uses the processor's SHA instructions, and is five times as fast as libsodium here.

#include "formats/sha256.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>

#include "base/fail.h"
#include "files/descriptor.h"

namespace twofold {
namespace {

void CheckDigestStep(bool done) {
  if (!done) FailSystem("OpenSSL cannot compute a SHA-256 checksum.");
}

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  CheckDigestStep(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1);
}

void Sha256::Add(std::string_view bytes) {
  CheckDigestStep(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1);
}

std::string Sha256::Finish() {
  std::array<unsigned char, 32> digest{};
  CheckDigestStep(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string Sha256::OfFile(const std::filesystem::path& path) {
  Descriptor file = Descriptor::Open(path, O_RDONLY, path.string());
  Sha256 sum;
  std::string piece(size_t{1} << 18, '\0');
  while (const size_t size = file.Read(piece.data(), piece.size())) sum.Add({piece.data(), size});
  return sum.Finish();
}

std::string Sha256::OfListing(const std::map<std::string, std::string>& files) {
  Sha256 sum;
  for (const auto& [name, checksum] : files) sum.Add(fmt::format("{}  {}\n", checksum, name));
  return sum.Finish();
}

}  // namespace twofold

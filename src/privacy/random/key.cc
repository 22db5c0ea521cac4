#include "privacy/random/key.h"

#include <sodium.h>

#include <bit>

#include "base/fail.h"

namespace twofold {
namespace {

static_assert(std::endian::native == std::endian::little, "keyed streams assume little-endian");
static_assert(sizeof(crypto_generichash_state) <= 384);

void StartSodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) FailSystem("the cryptographic generator could not start.");
}

crypto_generichash_state* State(std::array<unsigned char, 384>& bytes) {
  return reinterpret_cast<crypto_generichash_state*>(bytes.data());
}

}  // namespace

Key::~Key() { sodium_memzero(bytes_.data(), bytes_.size()); }

Key Key::Fresh() {
  StartSodium();
  Key key(Bytes{});
  randombytes_buf(key.bytes_.data(), key.bytes_.size());
  return key;
}

Key Key::Derive(std::string_view purpose) const { return Hasher(*this).Add(purpose).Finish(); }

Hasher::Hasher() {
  StartSodium();
  crypto_generichash_init(State(state_), nullptr, 0, sizeof(Key::Bytes));
}

Hasher::Hasher(const Key& key) {
  StartSodium();
  crypto_generichash_init(State(state_), key.bytes().data(), key.bytes().size(),
                          sizeof(Key::Bytes));
}

Hasher::~Hasher() { sodium_memzero(state_.data(), state_.size()); }

Hasher& Hasher::Add(std::string_view field) {
  const uint64_t size = field.size();
  crypto_generichash_update(State(state_), reinterpret_cast<const unsigned char*>(&size),
                            sizeof size);
  crypto_generichash_update(State(state_), reinterpret_cast<const unsigned char*>(field.data()),
                            size);
  return *this;
}

Hasher& Hasher::Add(uint64_t field) {
  return Add(std::string_view(reinterpret_cast<const char*>(&field), sizeof field));
}

Key Hasher::Finish() {
  Key::Bytes bytes;
  crypto_generichash_final(State(state_), bytes.data(), bytes.size());
  const Key key(bytes);
  sodium_memzero(bytes.data(), bytes.size());
  return key;
}

std::string ToHex(std::span<const unsigned char> bytes) {
  std::string hex(bytes.size() * 2 + 1, '\0');
  sodium_bin2hex(hex.data(), hex.size(), bytes.data(), bytes.size());
  hex.pop_back();
  return hex;
}

}  // namespace twofold

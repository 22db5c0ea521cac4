#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <unordered_map>

#include "privacy/random/key.h"

namespace twofold {

/// The nonces seen so far, each with a fingerprint of its report.
class Nonces {
 public:
  using Digest = std::array<uint64_t, 2>;
  enum class Verdict { kNew, kResent, kReused };

  /// Keyed, so that senders cannot choose nonces that crowd the table. Callable from any thread.
  [[nodiscard]] Digest DigestOf(std::string_view nonce) const {
    Digest digest;
    std::memcpy(digest.data(), Hasher(key_).Add(nonce).Finish().bytes().data(), sizeof digest);
    return digest;
  }

  /// `kReused` is a known nonce on a different report.
  Verdict Add(const Digest& nonce, uint64_t fingerprint) {
    const auto [known, added] = seen_.try_emplace(nonce, fingerprint);
    return added                          ? Verdict::kNew
           : known->second == fingerprint ? Verdict::kResent
                                          : Verdict::kReused;
  }

  /// What Add would return.
  [[nodiscard]] Verdict Check(const Digest& nonce, uint64_t fingerprint) const {
    const auto known = seen_.find(nonce);
    if (known == seen_.end()) return Verdict::kNew;
    return known->second == fingerprint ? Verdict::kResent : Verdict::kReused;
  }

 private:
  struct FirstWord {
    size_t operator()(const Digest& digest) const noexcept { return digest[0]; }
  };

  Key key_ = Key::Fresh();
  std::unordered_map<Digest, uint64_t, FirstWord> seen_;
};

}  // namespace twofold

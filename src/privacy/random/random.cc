#include "privacy/random/random.h"

#include <sodium.h>

#include <algorithm>

namespace twofold {

constexpr size_t kBlockBytes = 64;

RandomStream::~RandomStream() { sodium_memzero(buffer_.data(), filled_); }

void RandomStream::Fill(std::span<std::byte> out) {
  if (out.empty()) return;
  auto* bytes = reinterpret_cast<unsigned char*>(out.data());
  std::memset(bytes, 0, out.size());
  crypto_stream_chacha20_xor_ic(bytes, bytes, out.size(),
                                reinterpret_cast<const unsigned char*>(&stream_), next_block_,
                                key_.bytes().data());
  next_block_ += (out.size() + kBlockBytes - 1) / kBlockBytes;
}

void RandomStream::FillShort(std::span<std::byte> out) {
  while (!out.empty()) {
    if (used_ == filled_) Refill();
    const size_t count = std::min(out.size(), filled_ - used_);
    std::memcpy(out.data(), buffer_.data() + used_, count);
    used_ += count;
    out = out.subspan(count);
  }
}

void RandomStream::Refill() {
  // Starts small, because keyed waves open a stream for each answer.
  filled_ = std::clamp(filled_ * 8, kBlockBytes, buffer_.size());
  Fill({buffer_.data(), filled_});
  used_ = 0;
}

}  // namespace twofold

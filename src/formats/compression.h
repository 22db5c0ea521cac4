#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "formats/byte_source.h"

namespace twofold {

enum class Compression { kNone, kGzip, kZstd };

/// The bytes of `source`, decompressed if they begin as gzip or zstd does. Damage, and growth past
/// the limit, are input errors that name `name`.
[[nodiscard]] std::unique_ptr<ByteSource> Decompressed(std::unique_ptr<ByteSource> source,
                                                       const std::string& name);

/// Replaces `bytes` with one gzip member or zstd frame. These may be joined end to end, so the
/// blocks of a file are compressed in parallel.
void Compress(Compression compression, Buffer& bytes);

}  // namespace twofold

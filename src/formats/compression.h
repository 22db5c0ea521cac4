#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "files/byte_source.h"

namespace twofold {

enum class Compression { kNone, kGzip, kZstd };

/// The compression that a file's name asks for, by ".gz" or ".zst".
[[nodiscard]] Compression CompressionOf(const std::filesystem::path& path);

/// `path` without such an ending: "people.csv" for "people.csv.gz".
[[nodiscard]] std::filesystem::path WithoutCompression(std::filesystem::path path);

/// The bytes of `source`, decompressed if they begin as gzip or zstd does. Damage, and growth past
/// the limit, are input errors that name `name`.
[[nodiscard]] std::unique_ptr<ByteSource> Decompressed(std::unique_ptr<ByteSource> source,
                                                       const std::string& name);

/// Replaces `bytes` with one gzip member or zstd frame. These may be joined end to end, so the
/// blocks of a file are compressed in parallel.
void Compress(Compression compression, Buffer& bytes);

}  // namespace twofold

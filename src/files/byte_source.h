#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace twofold {

/// A stream of bytes, read once.
class ByteSource {
 public:
  virtual ~ByteSource() = default;
  /// Returns less than `size` only at the end.
  virtual size_t Read(char* out, size_t size) = 0;
  /// The share read so far, or 0 when unknown. Callable from any thread.
  [[nodiscard]] virtual double progress() const { return 0; }
};

/// Bytes that the caller keeps alive.
class MemoryBytes : public ByteSource {
 public:
  explicit MemoryBytes(std::string_view bytes) : bytes_(bytes) {}

  size_t Read(char* out, size_t size) override {
    const size_t count = bytes_.copy(out, size);
    bytes_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view bytes_;
};

/// What messages call the input at `path`.
[[nodiscard]] std::string InputName(const std::filesystem::path& path);

/// A file, or standard input for "-". One that cannot be opened is an input error.
[[nodiscard]] std::unique_ptr<ByteSource> OpenBytes(const std::filesystem::path& path);

/// A stream whose next bytes can be looked at before they are read.
class Lookahead : public ByteSource {
 public:
  explicit Lookahead(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  /// The next `size` bytes, or all that are left. Valid until the next call.
  [[nodiscard]] std::string_view Peek(size_t size);
  /// `size`, or less if fewer bytes are known to be left.
  [[nodiscard]] size_t Limit(size_t size) const {
    return ended_ ? std::min(size, held_.size() - start_) : size;
  }
  /// Passes over bytes that Peek has shown.
  void Skip(size_t size) { start_ += size; }
  /// Makes `bytes` the next to be read.
  void Unread(std::string_view bytes);

  size_t Read(char* out, size_t size) override;
  [[nodiscard]] double progress() const override { return source_->progress(); }

 private:
  size_t ReadSource(char* out, size_t size);

  std::unique_ptr<ByteSource> source_;
  std::string held_;
  size_t start_ = 0;
  bool ended_ = false;
};

}  // namespace twofold

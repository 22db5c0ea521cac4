#include "files/byte_source.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>

#include "files/descriptor.h"

namespace twofold {
namespace {

class FileBytes : public ByteSource {
 public:
  explicit FileBytes(Descriptor file) : file_(std::move(file)) {
    if (const struct stat status = file_.Status(); S_ISREG(status.st_mode)) size_ = status.st_size;
  }

  size_t Read(char* out, size_t size) override {
    const size_t count = file_.Read(out, size);
    done_ += count;
    return count;
  }

  [[nodiscard]] double progress() const override {
    return size_ == 0 ? 0 : std::min(1.0, static_cast<double>(done_) / static_cast<double>(size_));
  }

 private:
  Descriptor file_;
  uint64_t size_ = 0;
  std::atomic<uint64_t> done_ = 0;
};

}  // namespace

std::string InputName(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::unique_ptr<ByteSource> OpenBytes(const std::filesystem::path& path) {
  return std::make_unique<FileBytes>(path == "-"
                                         ? Descriptor::Duplicate(STDIN_FILENO, InputName(path))
                                         : Descriptor::OpenInput(path));
}

std::string_view Lookahead::Peek(size_t size) {
  // In steps, so that a small file needs little memory.
  for (size_t have = held_.size() - start_; have < size && !ended_; have = held_.size()) {
    held_.erase(0, std::exchange(start_, 0));
    held_.resize(std::min(size, 4 * have + 4096));
    held_.resize(have + ReadSource(held_.data() + have, held_.size() - have));
  }
  return std::string_view(held_).substr(start_, size);
}

void Lookahead::Unread(std::string_view bytes) {
  if (bytes.size() <= start_) {
    start_ -= bytes.size();
    bytes.copy(held_.data() + start_, bytes.size());
  } else {
    held_.replace(0, std::exchange(start_, 0), bytes);
  }
}

size_t Lookahead::Read(char* out, size_t size) {
  const size_t copied = held_.copy(out, size, start_);
  start_ += copied;
  return copied + ReadSource(out + copied, size - copied);
}

size_t Lookahead::ReadSource(char* out, size_t size) {
  if (ended_ || size == 0) return 0;
  const size_t count = source_->Read(out, size);
  ended_ = count < size;
  return count;
}

}  // namespace twofold

#include "formats/compression.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "formats/limits.h"

namespace twofold {
namespace {

constexpr size_t kInputBytes = size_t{1} << 17;
/// zlib's way to ask for the gzip wrapper and the largest window.
constexpr int kGzipWindow = MAX_WBITS + 16;

class Decompressor : public ByteSource {
 public:
  Decompressor(std::unique_ptr<Lookahead> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  size_t Read(char* out, size_t size) final {
    size_t done = 0;
    while (done < size) {
      if (input_.empty()) input_ = source_->Peek(kInputBytes);
      if (input_.empty() && whole_) break;
      const Step step = Advance(input_, out + done, size - done);
      if (step.consumed == 0 && step.produced == 0 && !step.whole) {
        FailInput(In(name_),
                  "the compressed data ends too soon.\nCopy or download the file again.");
      }
      source_->Skip(step.consumed);
      input_.remove_prefix(step.consumed);
      consumed_ += step.consumed;
      done += step.produced;
      whole_ = step.whole;
    }
    produced_ += done;
    if (produced_ > kFreeExpansion && produced_ > kMaxExpansion * consumed_) {
      FailInput(
          "{} expands to more than {} times its size.\nIf that is right, decompress it first.",
          name_, kMaxExpansion);
    }
    return done;
  }

  [[nodiscard]] double progress() const final { return source_->progress(); }

 protected:
  struct Step {
    size_t consumed;
    size_t produced;
    /// Whether the file may end here.
    bool whole;
  };

  virtual Step Advance(std::string_view input, char* out, size_t size) = 0;

  [[noreturn]] void FailDamaged(const char* cause) const {
    FailInput(In(name_), "the compressed data is damaged ({}).\nCopy or download the file again.",
              cause != nullptr ? cause : "unreadable");
  }

  [[nodiscard]] bool whole() const { return whole_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::unique_ptr<Lookahead> source_;
  std::string name_;
  std::string_view input_;
  uint64_t consumed_ = 0;
  uint64_t produced_ = 0;
  bool whole_ = false;
};

class Gunzip : public Decompressor {
 public:
  Gunzip(std::unique_ptr<Lookahead> source, const std::string& name)
      : Decompressor(std::move(source), name) {
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() override { inflateEnd(&stream_); }

 private:
  Step Advance(std::string_view input, char* out, size_t size) override {
    if (whole()) {
      // Tape blocking pads a file with zeros, which gzip itself ignores.
      if (input.front() == '\0') return {1, 0, true};
      inflateReset(&stream_);
    }
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = input.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = size;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) FailDamaged(stream_.msg);
    return {input.size() - stream_.avail_in, size - stream_.avail_out, status == Z_STREAM_END};
  }

  z_stream stream_{};
};

class Unzstd : public Decompressor {
 public:
  Unzstd(std::unique_ptr<Lookahead> source, const std::string& name)
      : Decompressor(std::move(source), name) {
    if (!context_) throw std::bad_alloc();
    // The window is held in memory. zstd's own limit of 128 MB refuses `zstd --long=28`.
    constexpr int kMostWindowBits = 30;
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, kMostWindowBits);
  }

 private:
  Step Advance(std::string_view input, char* out, size_t size) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{out, size, 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      FailInput("{} was compressed with a window of more than 1 GB.\nDecompress it first.", name());
    }
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(status) != 0) FailDamaged(ZSTD_getErrorName(status));
    return {from.pos, to.pos, status == 0};
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

void Gzip(std::string_view bytes, Buffer& out) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, deflateEnd);
  out.Resize(deflateBound(&stream, bytes.size()));
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END) FailSystem("gzip compression failed.");
  out.Resize(stream.total_out);
}

void Zstd(std::string_view bytes, Buffer& out) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                   ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  out.Resize(ZSTD_compressBound(bytes.size()));
  const size_t size =
      ZSTD_compress2(context.get(), out.data(), out.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) FailSystem("zstd compression failed: {}.", ZSTD_getErrorName(size));
  out.Resize(size);
}

}  // namespace

Compression CompressionOf(const std::filesystem::path& path) {
  const std::string extension = Folded(path.extension().string());
  if (extension == ".gz") return Compression::kGzip;
  return extension == ".zst" ? Compression::kZstd : Compression::kNone;
}

std::filesystem::path WithoutCompression(std::filesystem::path path) {
  if (CompressionOf(path) != Compression::kNone) path.replace_extension();
  return path;
}

std::unique_ptr<ByteSource> Decompressed(std::unique_ptr<ByteSource> source,
                                         const std::string& name) {
  auto bytes = std::make_unique<Lookahead>(std::move(source));
  const std::string_view magic = bytes->Peek(4);
  if (magic.starts_with("\x1F\x8B")) return std::make_unique<Gunzip>(std::move(bytes), name);
  // The second is a skippable frame, with which pzstd begins.
  if (magic == "\x28\xB5\x2F\xFD" || magic == "\x50\x2A\x4D\x18") {
    return std::make_unique<Unzstd>(std::move(bytes), name);
  }
  return bytes;
}

void Compress(Compression compression, Buffer& bytes) {
  if (compression == Compression::kNone) return;
  Buffer out;
  (compression == Compression::kGzip ? Gzip : Zstd)(bytes.view(), out);
  bytes.Clear();
  bytes.Append(out.view());
}

}  // namespace twofold

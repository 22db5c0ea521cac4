#include "verbs/c_api/streams.h"

#include <array>
#include <cerrno>
#include <memory>
#include <new>
#include <utility>

#include "base/fail.h"
#include "output/tables/arrow_writer.h"

namespace twofold {
namespace {

template <typename T>
T Borrowed(T value) {
  value.release = [](T* self) { self->release = nullptr; };
  return value;
}

struct LentFrame {
  const Frame& frame;
  size_t next = 0;

  void GetSchema(ArrowSchema* out) const { *out = Borrowed(*frame.schema); }
  void GetNext(ArrowArray* out) {
    *out = next < frame.batches.size() ? Borrowed(*frame.batches[next++]) : ArrowArray{};
  }
};

struct GivenFrame {
  Frame frame;
  size_t next = 0;

  void GetSchema(ArrowSchema* out) const { CopyOfSchema(*frame.schema).MoveTo(out); }
  void GetNext(ArrowArray* out) {
    *out = {};
    if (next < frame.batches.size()) frame.batches[next++].MoveTo(out);
  }
};

constexpr const char* kByteFormat = "C";

struct GivenBytes {
  struct Held {
    std::string bytes;
    std::array<const void*, 2> buffers{};
  };
  std::unique_ptr<Held> held;

  static void GetSchema(ArrowSchema* out) {
    *out = Borrowed(ArrowSchema{.format = kByteFormat, .name = ""});
  }
  void GetNext(ArrowArray* out) {
    *out = {};
    if (!held) return;
    held->buffers[1] = held->bytes.data();
    out->length = static_cast<int64_t>(held->bytes.size());
    out->n_buffers = 2;
    out->buffers = held->buffers.data();
    out->private_data = held.release();
    out->release = [](ArrowArray* self) {
      delete static_cast<Held*>(self->private_data);
      self->release = nullptr;
    };
  }
};

template <typename Source>
ArrowOwned<ArrowArrayStream> StreamOver(Source source) {
  ArrowArrayStream stream{
      .get_schema =
          [](ArrowArrayStream* self, ArrowSchema* out) {
            try {
              static_cast<Source*>(self->private_data)->GetSchema(out);
              return 0;
            } catch (const std::bad_alloc&) {
              return ENOMEM;
            }
          },
      .get_next =
          [](ArrowArrayStream* self, ArrowArray* out) {
            static_cast<Source*>(self->private_data)->GetNext(out);
            return 0;
          },
      .get_last_error = [](ArrowArrayStream*) -> const char* { return nullptr; },
      .release =
          [](ArrowArrayStream* self) {
            delete static_cast<Source*>(self->private_data);
            self->release = nullptr;
          },
      .private_data = new Source(std::move(source))};
  return ArrowOwned(&stream);
}

}  // namespace

Frame Drain(ArrowOwned<ArrowArrayStream> stream) {
  if (!stream) FailUsage("a stream was released before the run.");
  // The producer's own message may quote a cell, so it is never asked for.
  const auto check = [](int error) {
    if (error == ENOMEM) throw std::bad_alloc();
    if (error != 0) FailInput("a stream is damaged or cannot be decoded.");
  };
  Frame frame;
  check(stream->get_schema(stream.get(), frame.schema.get()));
  while (true) {
    ArrowOwned<ArrowArray> batch;
    check(stream->get_next(stream.get(), batch.get()));
    if (!batch) return frame;
    frame.batches.push_back(std::move(batch));
  }
}

ArrowOwned<ArrowArrayStream> Lend(const Frame& frame) { return StreamOver(LentFrame{frame}); }

ArrowOwned<ArrowArrayStream> Give(Frame frame) { return StreamOver(GivenFrame{std::move(frame)}); }

std::vector<std::string_view> BytesIn(const Frame& stream) {
  if (std::string_view(stream.schema->format) != kByteFormat ||
      stream.schema->dictionary != nullptr)
    FailUsage("a stream of bytes must have the type uint8.");
  std::vector<std::string_view> bytes;
  for (const auto& batch : stream.batches) {
    if (batch->length == 0) continue;
    bytes.emplace_back(static_cast<const char*>(batch->buffers[1]) + batch->offset, batch->length);
  }
  return bytes;
}

ArrowOwned<ArrowArrayStream> GiveBytes(std::string bytes) {
  return StreamOver(
      GivenBytes{std::make_unique<GivenBytes::Held>(GivenBytes::Held{std::move(bytes)})});
}

}  // namespace twofold

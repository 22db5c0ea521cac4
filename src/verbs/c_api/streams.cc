#include "verbs/c_api/streams.h"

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

}  // namespace twofold

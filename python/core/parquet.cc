#include <utility>

#include "capsules.h"
#include "formats/typed/parquet_plugin.h"

namespace twofold::python {
namespace {

/// Runs Python code, in which Ctrl-C may raise an exception. The library then gets an empty value,
/// which tells it of a failure.
template <typename Call>
auto InPython(const Call& call) -> decltype(call()) {
  const nb::gil_scoped_acquire lock;
  try {
    return call();
  } catch (const nb::python_error&) {
    HoldException();
    return {};
  }
}

class PythonWriter final : public ParquetLibrary::Writer {
 public:
  PythonWriter(nb::object writer, ParquetLibrary::Output output)
      : writer_(std::move(writer)), output_(std::move(output)) {}
  ~PythonWriter() override {
    const nb::gil_scoped_acquire lock;
    writer_.reset();
  }

  bool Append(ArrowOwned<ArrowArray> batch) override {
    return InPython(
        [&] { return Emit(writer_.attr("append")(Capsule(std::move(batch), "arrow_array"))); });
  }
  bool Finish() override {
    return InPython([&] { return Emit(writer_.attr("finish")()); });
  }

 private:
  bool Emit(nb::handle result) {
    const auto bytes = nb::cast<nb::bytes>(result);
    return output_({bytes.c_str(), bytes.size()});
  }

  nb::object writer_;
  ParquetLibrary::Output output_;
};

class PythonParquet final : public ParquetLibrary {
 public:
  PythonParquet(nb::handle read, nb::handle writer) : read_(read), writer_(writer) {}

  ArrowOwned<ArrowArrayStream> Read(const std::string& path, size_t threads,
                                    uint64_t& rows) const override {
    return InPython([&]() -> ArrowOwned<ArrowArrayStream> {
      const nb::object opened = read_(nb::bytes(path.data(), path.size()), threads > 1);
      if (opened.is_none()) return {};
      rows = nb::cast<uint64_t>(opened[1]);
      return ArrowOwned(StreamIn(opened[0]));
    });
  }

  [[nodiscard]] std::unique_ptr<Writer> Write(ArrowOwned<ArrowSchema> schema, size_t /*threads*/,
                                              Output output) const override {
    return InPython([&] {
      return std::make_unique<PythonWriter>(writer_(Capsule(std::move(schema), "arrow_schema")),
                                            std::move(output));
    });
  }

 private:
  nb::handle read_;
  nb::handle writer_;
};

}  // namespace

void UseForParquet(nb::object read, nb::object writer) {
  // They are never given back, since this outlives the interpreter.
  static const PythonParquet library(read.release(), writer.release());
  UseParquetLibrary(library);
}

}  // namespace twofold::python

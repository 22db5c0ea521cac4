#include "frames.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <utility>

#include "formats/typed/parquet_plugin.h"
#include "input/typed/arrow.h"

namespace twofold::python {
namespace {

nb::object Helper(const char* name) { return nb::module_::import_("twofold._arrow").attr(name); }

template <typename T>
nb::capsule Capsule(ArrowOwned<T> value, const char* name) {
  auto moved = std::make_unique<T>();
  value.MoveTo(moved.get());
  return nb::capsule(moved.release(), name, [](void* pointer) noexcept {
    const std::unique_ptr<T> memory(static_cast<T*>(pointer));
    const ArrowOwned<T> unclaimed(memory.get());
  });
}

ArrowOwned<ArrowArrayStream> StreamOf(nb::handle table) {
  const auto capsule = nb::cast<nb::capsule>(table.attr("__arrow_c_stream__")());
  return ArrowOwned(static_cast<ArrowArrayStream*>(capsule.data()));
}

nb::object ImportSchema(ArrowOwned<ArrowSchema> schema) {
  return Helper("import_schema")(Capsule(std::move(schema), "arrow_schema"));
}

nb::object ImportBatch(nb::handle schema, ArrowOwned<ArrowArray> batch) {
  return Helper("import_batch")(schema, Capsule(std::move(batch), "arrow_array"));
}

class PyarrowWriter final : public ParquetLibrary::Writer {
 public:
  PyarrowWriter(ArrowOwned<ArrowSchema> schema, ParquetLibrary::Output output)
      : output_(std::move(output)) {
    const nb::gil_scoped_acquire lock;
    writer_ = Helper("ParquetBytes")(ImportSchema(std::move(schema)));
  }
  ~PyarrowWriter() override {
    const nb::gil_scoped_acquire lock;
    writer_.reset();
  }

  bool Append(ArrowOwned<ArrowArray> batch) override {
    const nb::gil_scoped_acquire lock;
    return Emit(writer_.attr("append")(ImportBatch(writer_.attr("schema"), std::move(batch))));
  }
  bool Finish() override {
    const nb::gil_scoped_acquire lock;
    return Emit(writer_.attr("finish")());
  }

 private:
  bool Emit(nb::handle result) {
    const auto bytes = nb::cast<nb::bytes>(result);
    return output_({bytes.c_str(), bytes.size()});
  }

  ParquetLibrary::Output output_;
  nb::object writer_;
};

class Pyarrow final : public ParquetLibrary {
 public:
  ArrowOwned<ArrowArrayStream> Read(const std::string& path, size_t threads,
                                    uint64_t& rows) const override {
    const nb::gil_scoped_acquire lock;
    const nb::object opened =
        Helper("read_parquet")(nb::bytes(path.data(), path.size()), threads > 1);
    if (opened.is_none()) return {};
    rows = nb::cast<uint64_t>(opened[1]);
    return StreamOf(opened[0]);
  }

  [[nodiscard]] std::unique_ptr<Writer> Write(ArrowOwned<ArrowSchema> schema, size_t /*threads*/,
                                              Output output) const override {
    return std::make_unique<PyarrowWriter>(std::move(schema), std::move(output));
  }
};

}  // namespace

ArrowTable TableOf(nb::handle table) {
  const auto open = [table] {
    const nb::gil_scoped_acquire lock;
    return StreamOf(table);
  };
  return {open, nb::len(table)};
}

nb::list SpellCells(nb::handle table) {
  const auto reader = ReadArrow(StreamOf(table), "the frame", 0);
  nb::list cells;
  for (CellBlock block; reader->Next(block);) {
    for (size_t row = 0; row < block.rows; ++row) cells.append(std::string(block.at(row, 0)));
  }
  return cells;
}

nb::object ToPyarrow(Frame frame) {
  const nb::object schema = ImportSchema(std::move(frame.schema));
  nb::list batches;
  for (auto& batch : frame.batches) batches.append(ImportBatch(schema, std::move(batch)));
  nb::dict kept;
  for (const std::string& name : frame.kept) kept[nb::cast(name)] = nb::list();
  for (const FrameColumn& column : frame.codebook) {
    if (!column.levels.empty()) kept[nb::cast(column.declared.name)] = nb::cast(column.levels);
  }
  return nb::make_tuple(Helper("join_batches")(batches), kept);
}

void UsePyarrowForParquet() {
  static const Pyarrow library;
  UseParquetLibrary(library);
}

}  // namespace twofold::python

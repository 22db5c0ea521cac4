#include "input/typed/parquet.h"

#include <dlfcn.h>

#include <exception>
#include <utility>

#include "base/fail.h"
#include "input/typed/arrow.h"

namespace twofold {
namespace {

const ParquetLibrary* hosts_library = nullptr;

const ParquetLibrary& Library(const std::string& file) {
  if (hosts_library != nullptr) return *hosts_library;
  // Found through the program's run path, and never unloaded.
  void* handle = dlopen("libtwofold_parquet.so", RTLD_NOW | RTLD_LOCAL);
  void* entry = handle == nullptr ? nullptr : dlsym(handle, "TwofoldParquetLibrary");
  if (entry == nullptr) {
    FailUsage(
        "{}: this build of twofold has no Parquet support ({}).\n"
        "Build it where Apache Arrow is installed, or use the Python package or another format.",
        file, dlerror());
  }
  return *reinterpret_cast<decltype(&TwofoldParquetLibrary)>(entry)();
}

class ParquetWriter final : public ArrowWriter {
 public:
  ParquetWriter(StagedFile& file, std::string name, const OutputLayout& layout)
      : ArrowWriter(layout), name_(std::move(name)) {
    writer_ = Library(name_).Write(Describe(), [this, &file](std::string_view bytes) {
      try {
        file.Write(bytes);
        return true;
      } catch (...) {
        failure_ = std::current_exception();
        return false;
      }
    });
    Check(writer_ != nullptr);
  }

  void Finish() override { Check(writer_->Finish()); }

 private:
  void Take(ArrowOwned<ArrowArray> batch) override { Check(writer_->Append(std::move(batch))); }

  void Check(bool succeeded) const {
    if (failure_) std::rethrow_exception(failure_);
    if (!succeeded) FailSystem("cannot write {}: Apache Arrow could not encode the table.", name_);
  }

  std::string name_;
  std::exception_ptr failure_;
  std::unique_ptr<ParquetLibrary::Writer> writer_;
};

}  // namespace

TableSource ParquetSource(const std::filesystem::path& path) {
  return {[&library = Library(path.string()), name = path.string()](const Schema*) {
    uint64_t rows = 0;
    auto stream = library.Read(name, rows);
    if (!stream) FailInput("{}: not a Parquet file, or a damaged or encrypted one.", name);
    return ReadArrow(std::move(stream), name, rows);
  }};
}

TableSink ParquetSink(StagedFile& file, const std::string& name) {
  Library(name);
  return [&file, name](const OutputLayout& layout) {
    return std::make_unique<ParquetWriter>(file, name, layout);
  };
}

void UseParquetLibrary(const ParquetLibrary& library) { hosts_library = &library; }

}  // namespace twofold

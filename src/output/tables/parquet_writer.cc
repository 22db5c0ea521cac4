#include <exception>

#include "base/fail.h"
#include "formats/typed/parquet_plugin.h"
#include "output/tables/arrow_writer.h"
#include "output/tables/typed_writers.h"

namespace twofold {
namespace {

class ParquetWriter final : public ArrowWriter {
 public:
  ParquetWriter(StagedFile& file, std::string name, const OutputLayout& layout)
      : ArrowWriter(layout), name_(std::move(name)) {
    writer_ = LoadParquetLibrary(name_).Write(Describe(), layout.threads,
                                              [this, &file](std::string_view bytes) {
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

TableSink ParquetSink(StagedFile& file, const std::string& name) {
  LoadParquetLibrary(name);
  return [&file, name](const OutputLayout& layout) {
    return std::make_unique<ParquetWriter>(file, name, layout);
  };
}

}  // namespace twofold

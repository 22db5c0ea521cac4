#include "formats/typed/parquet_library.h"

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/compression.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <algorithm>
#include <utility>

#include "twofold/export.h"

namespace twofold {
namespace {

using arrow::Status;

/// A row group is held in memory, encoded, until it is complete.
constexpr int64_t kRowGroupCells = int64_t{16} << 20;

template <typename Action>
Status Guarded(Action action) noexcept {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    return Status::OutOfMemory("");
  } catch (...) {
    return Status::Invalid("");
  }
}

/// pandas stores a frame's index as columns with this name. They are not part of the table.
bool IsPandasIndex(const arrow::Field& field) { return field.name().starts_with("__index_level_"); }

/// Whether a column is text that every row group stores as a small dictionary. It is then read as
/// one, which spares spelling and checking each cell. Arrow would copy a large one for every batch.
bool HasFewTexts(const parquet::FileMetaData& file, int column) {
  constexpr int64_t kSmall = 16 << 10;
  const parquet::ColumnDescriptor& declared = *file.schema()->Column(column);
  if (!declared.logical_type()->is_string() || declared.path()->ToDotVector().size() > 1 ||
      declared.max_repetition_level() > 0) {
    return false;
  }
  for (int group = 0; group < file.num_row_groups(); ++group) {
    const auto chunk = file.RowGroup(group)->ColumnChunk(column);
    if (!chunk->has_dictionary_page() ||
        chunk->data_page_offset() - chunk->dictionary_page_offset() > kSmall ||
        chunk->total_uncompressed_size() > 2 * chunk->num_values() + kSmall) {
      return false;
    }
  }
  return true;
}

class Batches final : public arrow::RecordBatchReader {
 public:
  Status Open(const std::string& path, uint64_t& rows) {
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_buffer_size(1 << 16);
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties columns(/*use_threads=*/false);
    columns.set_pre_buffer(false);  // It would hold every row group until the end.
    columns.set_batch_size(8192);
    parquet::arrow::FileReaderBuilder builder;
    ARROW_RETURN_NOT_OK(builder.OpenFile(path, /*memory_map=*/false, pages));
    const auto metadata = builder.raw_reader()->metadata();
    for (int c = 0; c < metadata->num_columns(); ++c) {
      columns.set_read_dictionary(c, HasFewTexts(*metadata, c));
    }
    ARROW_ASSIGN_OR_RAISE(file_, builder.properties(columns)->Build());
    ARROW_ASSIGN_OR_RAISE(batches_, file_->GetRecordBatchReader());
    rows = rows_left_ = metadata->num_rows();
    arrow::FieldVector fields;
    for (int c = 0; c < batches_->schema()->num_fields(); ++c) {
      if (IsPandasIndex(*batches_->schema()->field(c))) continue;
      fields.push_back(batches_->schema()->field(c));
      wanted_.push_back(c);
    }
    schema_ = arrow::schema(fields);
    return Status::OK();
  }

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    return Guarded([&] {
      ARROW_RETURN_NOT_OK(batches_->ReadNext(batch));
      if (!*batch) return rows_left_ == 0 ? Status::OK() : Status::Invalid("");
      rows_left_ -= (*batch)->num_rows();
      ARROW_ASSIGN_OR_RAISE(*batch, (*batch)->SelectColumns(wanted_));
      return (*batch)->ValidateFull();
    });
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<int> wanted_;
  int64_t rows_left_ = 0;
};

class OutputStream final : public arrow::io::OutputStream {
 public:
  explicit OutputStream(ParquetLibrary::Output output) : output_(std::move(output)) {}

  Status Close() override {
    closed_ = true;
    return Status::OK();
  }
  [[nodiscard]] bool closed() const override { return closed_; }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return size_; }

  using arrow::io::OutputStream::Write;
  Status Write(const void* data, int64_t size) override {
    size_ += size;
    const bool written =
        !closed_ && output_({static_cast<const char*>(data), static_cast<size_t>(size)});
    return written ? Status::OK() : Status::IOError("");
  }

 private:
  ParquetLibrary::Output output_;
  int64_t size_ = 0;
  bool closed_ = false;
};

class FileWriter final : public ParquetLibrary::Writer {
 public:
  explicit FileWriter(ParquetLibrary::Output output)
      : stream_(std::make_shared<OutputStream>(std::move(output))) {}
  // Arrow's destructors would give an abandoned file its footer.
  ~FileWriter() override { stream_->Close().ok(); }

  Status Open(ArrowSchema* schema) {
    ARROW_ASSIGN_OR_RAISE(schema_, arrow::ImportSchema(schema));
    parquet::WriterProperties::Builder pages;
    pages.max_row_group_length(
        std::clamp<int64_t>(kRowGroupCells / std::max(schema_->num_fields(), 1), 1024, 1 << 20));
    if (arrow::util::Codec::IsAvailable(arrow::Compression::SNAPPY)) {
      pages.compression(arrow::Compression::SNAPPY);
    }
    // The stored schema is what makes readers give a category back as one.
    const auto columns = parquet::ArrowWriterProperties::Builder().store_schema()->build();
    ARROW_ASSIGN_OR_RAISE(
        file_, parquet::arrow::FileWriter::Open(*schema_, arrow::default_memory_pool(), stream_,
                                                pages.build(), columns));
    return Status::OK();
  }

  bool Append(ArrowOwned<ArrowArray> batch) override {
    return Guarded([&] {
             ARROW_ASSIGN_OR_RAISE(const auto rows, arrow::ImportRecordBatch(batch.get(), schema_));
             return file_->WriteRecordBatch(*rows);
           })
        .ok();
  }

  bool Finish() override {
    return Guarded([&] { return file_->Close(); }).ok();
  }

 private:
  std::shared_ptr<OutputStream> stream_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
};

class Library final : public ParquetLibrary {
 public:
  ArrowOwned<ArrowArrayStream> Read(const std::string& path, uint64_t& rows) const override {
    ArrowOwned<ArrowArrayStream> stream;
    const Status status = Guarded([&] {
      const auto batches = std::make_shared<Batches>();
      ARROW_RETURN_NOT_OK(batches->Open(path, rows));
      return arrow::ExportRecordBatchReader(batches, stream.get());
    });
    return status.ok() ? std::move(stream) : ArrowOwned<ArrowArrayStream>();
  }

  [[nodiscard]] std::unique_ptr<Writer> Write(ArrowOwned<ArrowSchema> schema,
                                              Output output) const override {
    auto writer = std::make_unique<FileWriter>(std::move(output));
    return Guarded([&] { return writer->Open(schema.get()); }).ok() ? std::move(writer) : nullptr;
  }
};

}  // namespace
}  // namespace twofold

extern "C" TWOFOLD_API const twofold::ParquetLibrary* TwofoldParquetLibrary() {
  static const twofold::Library library;
  return &library;
}

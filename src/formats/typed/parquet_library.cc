#include "formats/typed/parquet_library.h"

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/compression.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <algorithm>
#include <cstring>
#include <unordered_set>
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

/// Sizes Arrow's pool of threads, and returns whether to use it.
bool UsePool(size_t threads) {
  return threads > 1 && arrow::SetCpuThreadPoolCapacity(static_cast<int>(threads)).ok();
}

/// pandas stores a frame's index as columns with this name. They are not part of the table.
bool IsPandasIndex(const arrow::Field& field) { return field.name().starts_with("__index_level_"); }

constexpr int64_t kSmallDictionary = 16 << 10;

/// Whether a page is a small dictionary of texts, none of them twice. Arrow drops a repeated entry
/// without renumbering the rest, which would change cells.
bool IsSmallDictionary(const parquet::Page* page) {
  if (page == nullptr || page->type() != parquet::PageType::DICTIONARY_PAGE ||
      page->size() > kSmallDictionary) {
    return false;
  }
  // Each text follows its length, in four bytes.
  std::string_view rest(reinterpret_cast<const char*>(page->data()), page->size());
  std::unordered_set<std::string_view> texts;
  for (uint32_t size = 0; rest.size() >= sizeof size; rest.remove_prefix(size)) {
    std::memcpy(&size, rest.data(), sizeof size);
    rest.remove_prefix(sizeof size);
    if (size > rest.size() || !texts.insert(rest.substr(0, size)).second) return false;
  }
  return true;
}

/// Whether a column is text that long row groups all store by a small dictionary. It is then read
/// as one, which spares spelling and checking each cell. Arrow would copy a large one for every
/// batch, and end a batch with every row group.
bool HasFewTexts(parquet::ParquetFileReader& file, int column) {
  const parquet::FileMetaData& metadata = *file.metadata();
  const parquet::ColumnDescriptor& declared = *metadata.schema()->Column(column);
  if (!declared.logical_type()->is_string() || declared.path()->ToDotVector().size() > 1 ||
      declared.max_repetition_level() > 0 ||
      metadata.num_rows() < int64_t{2048} * metadata.num_row_groups()) {
    return false;
  }
  for (int index = 0; index < metadata.num_row_groups(); ++index) {
    const auto group = file.RowGroup(index);
    const auto chunk = group->metadata()->ColumnChunk(column);
    if (chunk->total_uncompressed_size() - kSmallDictionary > chunk->num_values() * 2 ||
        !IsSmallDictionary(group->GetColumnPageReader(column)->NextPage().get())) {
      return false;
    }
  }
  return true;
}

class Batches final : public arrow::RecordBatchReader {
 public:
  Status Open(const std::string& path, size_t threads, uint64_t& rows) {
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_buffer_size(1 << 16);
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties columns(UsePool(threads));
    columns.set_pre_buffer(false);  // It would hold every row group until the end.
    columns.set_batch_size(8192);
    // In nanoseconds, the timestamps of Spark and Hive would wrap around outside 1677 to 2262.
    columns.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    parquet::arrow::FileReaderBuilder builder;
    ARROW_RETURN_NOT_OK(builder.OpenFile(path, /*memory_map=*/false, pages));
    const auto metadata = builder.raw_reader()->metadata();
    for (int c = 0; c < metadata->num_columns(); ++c) {
      columns.set_read_dictionary(c, HasFewTexts(*builder.raw_reader(), c));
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

  Status Open(ArrowSchema* schema, size_t threads) {
    ARROW_ASSIGN_OR_RAISE(schema_, arrow::ImportSchema(schema));
    parquet::WriterProperties::Builder pages;
    pages.max_row_group_length(
        std::clamp<int64_t>(kRowGroupCells / std::max(schema_->num_fields(), 1), 1024, 1 << 20));
    if (arrow::util::Codec::IsAvailable(arrow::Compression::SNAPPY)) {
      pages.compression(arrow::Compression::SNAPPY);
    }
    pages.write_batch_size(8192);
    // A protected category has all its values in every row group, so its range helps no reader.
    for (const auto& field : schema_->fields()) {
      if (field->type()->id() == arrow::Type::DICTIONARY) pages.disable_statistics(field->name());
    }
    // The stored schema is what makes readers give a category back as one.
    const auto columns = parquet::ArrowWriterProperties::Builder()
                             .store_schema()
                             ->set_use_threads(UsePool(threads))
                             ->build();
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
  ArrowOwned<ArrowArrayStream> Read(const std::string& path, size_t threads,
                                    uint64_t& rows) const override {
    ArrowOwned<ArrowArrayStream> stream;
    const Status status = Guarded([&] {
      const auto batches = std::make_shared<Batches>();
      ARROW_RETURN_NOT_OK(batches->Open(path, threads, rows));
      return arrow::ExportRecordBatchReader(batches, stream.get());
    });
    return status.ok() ? std::move(stream) : ArrowOwned<ArrowArrayStream>();
  }

  [[nodiscard]] std::unique_ptr<Writer> Write(ArrowOwned<ArrowSchema> schema, size_t threads,
                                              Output output) const override {
    auto writer = std::make_unique<FileWriter>(std::move(output));
    return Guarded([&] { return writer->Open(schema.get(), threads); }).ok() ? std::move(writer)
                                                                             : nullptr;
  }
};

}  // namespace
}  // namespace twofold

extern "C" TWOFOLD_API const twofold::ParquetLibrary* TwofoldParquetLibrary() {
  static const twofold::Library library;
  return &library;
}

// Reads any bytes as a table. What is read must survive being written and read again.

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "input/csv/reader.h"
#include "output/tables/csv_writer.h"
#include "twofold/error.h"

namespace twofold {
namespace {

struct MemoryFile : StagedFile {
  void Write(std::string_view more) override { bytes += more; }
  std::filesystem::path Path() override { return {}; }
  std::string bytes;
};

/// The table as plain CSV, under names of its own.
std::string Rewrite(std::string_view bytes, const ReadOptions& options, const Schema* schema) {
  const auto reader = CsvReader(std::make_unique<MemoryBytes>(bytes), "fuzz", options, schema,
                                [](const Place&, const Phrase&) {});
  OutputLayout layout;
  layout.columns.resize(reader->info().columns.size());
  for (size_t c = 0; c < layout.columns.size(); ++c) {
    layout.columns[c].column = {.name = "c" + std::to_string(c), .role = Role::kKeep};
    layout.columns[c].index = c;
  }
  MemoryFile file;
  Monitor quiet;
  const auto writer = CsvWriter(layout, {}, file, quiet);
  for (CellBlock cells; reader->Next(cells);) {
    OutputBlock block;
    block.codes.rows = cells.rows;
    block.text.resize(cells.columns);
    for (size_t row = 0; row < cells.rows; ++row) {
      for (size_t c = 0; c < cells.columns; ++c) block.text[c].Add(cells.at(row, c));
    }
    writer->Render(block);
    writer->Append(block);
  }
  return file.bytes;
}

/// Bits of `choices` pick the options.
void Check(unsigned choices, std::string_view bytes) {
  static const Schema schema{
      .columns = {{.name = "a", .values = {"x", "é", "=1"}, .nullable = true},
                  {.name = "b", .type = ColumnType::kInteger, .bins = {0, 9}, .nullable = true}}};
  ReadOptions options;
  if ((choices & 1) != 0) options.header = (choices & 2) != 0;
  if ((choices & 4) != 0) options.delimiter = (choices & 8) != 0 ? ' ' : ';';
  if ((choices & 16) != 0) options.skip_rows = 1;
  std::string written;
  try {
    written = Rewrite(bytes, options, (choices & 32) != 0 ? &schema : nullptr);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kInput) throw;
    return;
  }
  try {
    const ReadOptions plain{.delimiter = ',', .encoding = "utf-8", .header = true, .skip_rows = 0};
    if (Rewrite(written, plain, nullptr) != written) std::abort();
  } catch (const Error& error) {
    // Under another delimiter, a cell's lines may come to look like rows.
    if (std::string_view(error.what()).find("look like rows") == std::string_view::npos) throw;
  }
}

}  // namespace
}  // namespace twofold

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0) twofold::Check(data[0], {reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}

// Reads any bytes as a workbook. It is refused as an input error, or its rows come in order and
// are as wide as its header.

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "input/typed/xlsx.h"
#include "output/tables/zip_writer.h"
#include "twofold/error.h"

namespace twofold {
namespace {

namespace fs = std::filesystem;

struct ScratchFile : StagedFile {
  ~ScratchFile() override { unlink(path.c_str()); }
  void Write(std::string_view bytes) override { stream << bytes << std::flush; }
  fs::path Path() override { return path; }

  fs::path path = fs::temp_directory_path() / ("twofold-fuzz-" + std::to_string(getpid()));
  std::ofstream stream{path, std::ios::binary};
};

/// Hardly any change to an archive passes its checksums, so bytes that do not start as one are its
/// parts: each is a name, a line feed, the content and a form feed.
void WriteWorkbook(std::string_view bytes, StagedFile& file) {
  if (bytes.starts_with("PK")) {
    file.Write(bytes);
    return;
  }
  const auto take_until = [&](char end) {
    const std::string_view taken = bytes.substr(0, bytes.find(end));
    bytes.remove_prefix(std::min(taken.size() + 1, bytes.size()));
    return taken;
  };
  ZipWriter zip(file, "fuzz");
  while (!bytes.empty()) {
    zip.Start(take_until('\n'));
    zip.Write(take_until('\f'));
  }
  zip.Finish();
}

/// Bits of `choices` pick the options.
void Check(unsigned choices, std::string_view bytes) {
  static const Schema schema{
      .columns = {{.name = "a", .values = {"x", "y"}, .nullable = true},
                  {.name = "b", .type = ColumnType::kInteger, .bins = {0, 9}, .nullable = true}}};
  ReadOptions options;
  if ((choices & 1) != 0) options.header = (choices & 2) != 0;
  if ((choices & 4) != 0) options.sheet = "s";
  if ((choices & 8) != 0) options.skip_rows = 1;
  ScratchFile file;
  WriteWorkbook(bytes, file);
  try {
    const auto reader = OpenWorksheet(file.path, options, (choices & 16) != 0 ? &schema : nullptr,
                                      [](const Place&, const Phrase&) {});
    uint64_t last = 0;
    for (CellBlock block; reader->Next(block);) {
      if (block.columns != reader->info().columns.size()) std::abort();
      for (size_t row = 0; row < block.rows; ++row) {
        if (block.positions[row] <= last) std::abort();
        last = block.positions[row];
      }
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kInput) throw;
  }
}

}  // namespace
}  // namespace twofold

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0) twofold::Check(data[0], {reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}

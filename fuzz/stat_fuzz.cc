// Reads any bytes as a file of Stata, SPSS or SAS. It is refused as an input error, or its rows are
// as wide as its header and hold UTF-8.

#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "formats/typed/spelling.h"
#include "input/typed/stat_file.h"
#include "twofold/error.h"

namespace twofold {
namespace {

/// Bits of `choices` pick the format and the options.
void Check(unsigned choices, std::string_view bytes) {
  static const Schema schema{
      .columns = {{.name = "a", .values = {"x", "é"}, .nullable = true},
                  {.name = "b", .type = ColumnType::kInteger, .bins = {0, 9}, .nullable = true}}};
  constexpr std::array kFormats = {Format::kStata, Format::kSpss, Format::kSasTransport,
                                   Format::kSas};
  const auto path =
      std::filesystem::temp_directory_path() / ("twofold-fuzz-" + std::to_string(getpid()));
  std::ofstream(path, std::ios::binary) << bytes;
  try {
    const auto reader =
        OpenStatFile(path, kFormats[choices % 4], {.carry_missing_codes = (choices & 4) != 0},
                     (choices & 8) != 0 ? &schema : nullptr, [](const Place&, const Phrase&) {});
    for (CellBlock block; reader->Next(block);) {
      if (block.columns != reader->info().columns.size()) std::abort();
      for (size_t row = 0; row < block.rows; ++row) {
        for (size_t c = 0; c < block.columns; ++c) {
          if (!IsUtf8(block.at(row, c))) std::abort();
        }
      }
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kInput) throw;
  }
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace twofold

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 0) twofold::Check(data[0], {reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}

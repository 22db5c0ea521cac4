#include "input/typed/sas_files.h"

#include <bit>
#include <filesystem>
#include <fstream>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "formats/typed/stat_codes.h"
#include "formats/typed/stat_times.h"
#include "input/typed/binary_file.h"

namespace twofold {
namespace {

/// Whether a column has a format that is not one of the usual ones of SAS itself.
bool HasOwnFormat(const ColumnInfo& column) {
  constexpr std::string_view kUsual =
      "  $ $char $f $upcase best bestd comma commax d dollar dollarx e euro f negparen numx "
      "percent percentn pvalue z ";
  return TimeUnitOf(column) == TimeUnit::kNone &&
         kUsual.find(" " + SasFormatName(column.format) + " ") == std::string_view::npos;
}

/// A catalogue holds a positive number with its sign inverted, and a negative one with all its bits
/// inverted. ReadStat 1.1.9 undoes only the sign, and so gives -0.62499999999999989 for -7.
void RepairNegative(std::string& code) {
  constexpr uint64_t kLastBits = 0xFFFF;
  const double read = ReadReal(code).value_or(0);
  const auto stored = std::bit_cast<uint64_t>(-read);
  if (read >= 0 || (stored & kLastBits) != kLastBits) return;
  code.clear();
  SpellReal(std::bit_cast<double>(~stored), code);
}

}  // namespace

void AddCatalogueLabels(const StatParser& file, TableInfo& table, const NoteTaker& note) {
  const auto own = std::ranges::find_if(table.columns, HasOwnFormat);
  if (own == table.columns.end()) return;
  const auto named = std::filesystem::path(file.path).replace_extension(".sas7bcat");
  std::error_code ignored;
  const auto path =
      std::filesystem::exists(named, ignored) ? named : named.parent_path() / "formats.sas7bcat";
  if (!std::filesystem::exists(path, ignored)) {
    note(In(file.path),
         Say("formats such as {} have no labels here, so their codes are read.\nIf a catalogue has "
             "the labels, put it beside the file as {}.",
             Quoted(own->format), named.filename().string()));
    return;
  }
  LabelSets sets;
  for (auto& [name, labels] :
       StatParser{path.string(), Format::kSas, file.encoding}.ReadCatalogue()) {
    for (ValueLabel& entry : labels) {
      if (!name.starts_with('$')) RepairNegative(entry.code);
    }
    sets[AsciiLower(name)] = std::move(labels);
  }
  for (ColumnInfo& column : table.columns) {
    const auto found = sets.find(SasFormatName(column.format));
    if (found != sets.end()) column.value_labels = found->second;
  }
  note(In(file.path), Say("its value labels are read from {}.", path.string()));
}

void RefuseDeletedRows(const std::string& path) {
  constexpr uint64_t kWide = 0x33;
  constexpr uint64_t kRowSizeSignature = 0xF7F7F7F7;
  BinaryFile file(path);
  const size_t word = file.At(32).Number(1) == kWide ? 8 : 4;
  const size_t padding = file.At(35).Number(1) == kWide ? 4 : 0;
  file.big_endian = file.At(37).Number(1) == 0;
  // The first pointer of the first page leads to the subheader that counts the rows.
  const uint64_t page = file.At(196 + padding).Number(4);
  const uint64_t counts = page + (file.At(page + 4 * word + 8).Number(word) & UINT32_MAX);
  if ((file.At(counts).Number(word) & UINT32_MAX) != kRowSizeSignature) return;
  const uint64_t rows = file.At(counts + 6 * word).Number(word);
  const uint64_t deleted = file.Number(word);
  if (deleted == 0 || deleted > rows) return;
  FailInput(In(path),
            "the data set still holds rows that were deleted, and they would be read as people.\n"
            "Copy it in SAS with a DATA step, which leaves them out.");
}

void CheckTransportFile(const StatDescription& file) {
  constexpr size_t kRecord = 80;
  const std::string& path = file.table.source;
  std::ifstream bytes(path, std::ios::binary);
  std::string record(kRecord, ' ');
  std::string last;
  size_t members = 0;
  std::optional<uint64_t> row_bytes;
  while (bytes.read(record.data(), kRecord)) {
    if (record.starts_with("HEADER RECORD*******MEMB") && ++members > 1) {
      FailInput(In(path),
                "the transport file holds several data sets.\nExport each to a file of its own.");
    }
    if (row_bytes) *row_bytes += kRecord;
    if (!row_bytes && record.starts_with("HEADER RECORD*******OBS")) row_bytes = 0;
    last = record;
  }
  // The file does not count its rows. After the last, spaces fill up the record.
  const size_t width = std::reduce(file.widths.begin(), file.widths.end());
  const size_t rest = width == 0 ? 0 : row_bytes.value_or(0) % width;
  if (bytes.gcount() != 0 || rest > last.size() ||
      last.find_first_not_of(std::string_view(" \0", 2), last.size() - rest) != std::string::npos) {
    FailInput(In(path), "the file is damaged or ends early.\nCopy or download it again.");
  }
}

}  // namespace twofold

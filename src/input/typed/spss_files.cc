// The records are those of "System File Format" in the PSPP Developers Guide.

#include "input/typed/spss_files.h"

#include <cstdlib>

#include "base/fail.h"
#include "input/typed/binary_file.h"

namespace twofold {
namespace {

/// How many segments follow a first one, by a record of entries such as "NAME=00600".
uint64_t FurtherSegments(const std::string& widths) {
  constexpr uint64_t kSegmentBytes = 252;
  uint64_t further = 0;
  for (size_t at = widths.find('='); at != std::string::npos; at = widths.find('=', at + 1)) {
    const uint64_t width = std::strtoull(widths.c_str() + at + 1, nullptr, 10);
    if (width > 0) further += (width - 1) / kSegmentBytes;
  }
  return further;
}

/// Passes over a variable record, and tells whether it starts a variable or a segment.
bool PassVariable(BinaryFile& file) {
  const bool continues = static_cast<int32_t>(file.Number(4)) == -1;
  const bool has_label = file.Number(4) != 0;
  const int64_t missing = static_cast<int32_t>(file.Number(4));
  file.Skip(16);
  if (has_label) file.Skip((file.Number(4) + 3) / 4 * 4);
  file.Skip(8 * std::abs(missing));
  return !continues;
}

/// The number of variables that the dictionary describes, if it has long texts.
std::optional<uint64_t> CountWithLongTexts(BinaryFile file) {
  enum : uint8_t { kVariable = 2, kLabels = 3, kLabelled = 4, kDocument = 6, kExtension = 7 };
  constexpr uint64_t kLongTextWidths = 14;
  constexpr uint64_t kMostWidthBytes = uint64_t{1} << 24;
  file.big_endian = file.At(64).Number(4) > 3;
  file.At(176);
  for (uint64_t segments = 0;;) {
    const uint64_t record = file.Number(4);
    if (record == kVariable) {
      segments += PassVariable(file);
    } else if (record == kLabels) {
      for (uint64_t left = file.Number(4); left > 0 && !file.Text(8).empty(); --left)
        file.Skip(file.Number(1) | 7);
    } else if (record == kLabelled || record == kDocument) {
      file.Skip(file.Number(4) * (record == kDocument ? 80 : 4));
    } else if (record == kExtension) {
      const uint64_t kind = file.Number(4);
      const uint64_t size = file.Number(4);
      const uint64_t bytes = size * file.Number(4);
      if (kind == kLongTextWidths)
        return segments - FurtherSegments(file.Text(std::min(bytes, kMostWidthBytes)));
      file.Skip(std::min<uint64_t>(bytes, UINT32_MAX));
    } else {
      return std::nullopt;
    }
  }
}

}  // namespace

void CheckLongTexts(const StatDescription& file) {
  const std::optional<uint64_t> variables = CountWithLongTexts(BinaryFile(file.table.source));
  if (!variables || file.table.columns.size() <= *variables) return;
  FailInput(
      In(file.table.source),
      "a long text would be cut into several columns, because its hidden name is not unique.\n"
      "Write the file again with other names for its long texts. None should be the start of "
      "another's and one more character, as Q11 is of Q1.");
}

}  // namespace twofold

#include "formats/typed/stat_codes.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <tuple>

namespace twofold {

std::string_view PackageName(Dialect dialect) {
  if (dialect == Dialect::kSas) return "SAS";
  return dialect == Dialect::kStata ? "Stata" : "SPSS";
}

bool Covers(const MissingRange& range, std::string_view code) {
  const auto low = ReadReal(range.low);
  const auto high = ReadReal(range.high);
  const auto value = ReadReal(code);
  return low && high && value ? *low <= *value && *value <= *high : code == range.low;
}

bool IsMissingCode(const ColumnInfo& column, std::string_view code) {
  if (column.dialect == Dialect::kSpss) {
    return std::ranges::any_of(column.missing,
                               [&](const MissingRange& range) { return Covers(range, code); });
  }
  return IsTag(code) && IsPackage(column.dialect) && column.type != kStringType;
}

bool CodeBefore(std::string_view a, std::string_view b) {
  const auto key = [](std::string_view code) {
    const std::optional<double> number = ReadPlainReal(code);
    return std::tuple(!number, number.value_or(0), code);
  };
  return key(a) < key(b);
}

std::string AsVariableLabel(std::string_view text) {
  constexpr size_t kMostBytes = 255;
  constexpr size_t kEndBytes = 80;
  if (text.size() <= kMostBytes) return std::string(text);
  const std::string end =
      fmt::format("...{} #{:08x}", text.substr(Utf8Prefix(text, text.size() - kEndBytes).size()),
                  crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
  return std::string(Utf8Prefix(text, kMostBytes - end.size())) + end;
}

std::string HideCode(std::string_view code) {
  std::string cell;
  for (const char byte : code) {
    for (int bit = 0; bit < 8; ++bit) cell += (byte >> bit & 1) != 0 ? '\t' : ' ';
  }
  return cell;
}

std::optional<std::string> HiddenCode(std::string_view cell) {
  if (cell.size() % 8 != 0 || cell.find_first_not_of(" \t") != std::string_view::npos ||
      cell.find('\t') == std::string_view::npos) {
    return std::nullopt;
  }
  std::string code(cell.size() / 8, '\0');
  for (size_t i = 0; i < cell.size(); ++i) {
    if (cell[i] == '\t') code[i / 8] = static_cast<char>(code[i / 8] | 1 << (i % 8));
  }
  return code;
}

}  // namespace twofold

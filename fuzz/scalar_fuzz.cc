// Reads any bytes as a number and as a date. What is read must survive its canonical spelling.

#include <cstdint>
#include <cstdlib>

#include "schema/scalar.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using twofold::ColumnType;
  if (size == 0) return 0;
  const std::string_view text(reinterpret_cast<const char*>(data) + 1, size - 1);
  twofold::Notation notation{.decimal = (data[0] & 4) != 0 ? ',' : '.'};
  if (data[0] % 4 < 3) notation.date_order = static_cast<twofold::DateOrder>(data[0] % 4);
  for (const ColumnType type : {ColumnType::kInteger, ColumnType::kDecimal, ColumnType::kDate}) {
    twofold::Column column{.type = type, .bins = {0, 100}};
    if (type == ColumnType::kDecimal) column.digits = 1 + data[0] / 8 % twofold::kMaxDigits;
    const std::optional<int64_t> units = twofold::ParseUnits(text, column, notation);
    if (units && twofold::ParseUnits(twofold::FormatUnits(*units, column), column, {}) != units) {
      std::abort();
    }
  }
  return 0;
}

#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "schema/schema.h"

// The keys `codes`, `missing_codes`, `value_labels` and `measure`. A released column's codebook
// comes from these alone, because a program may have made that of the input from the data.

namespace twofold {

class SchemaNode;

inline constexpr std::array<std::string_view, 4> kCodingKeys = {"codes", "missing_codes",
                                                                "value_labels", "measure"};

/// The cells of a released column that are not drawn inside a bin: its values, or its bands and
/// special codes.
[[nodiscard]] std::vector<std::string> ListedCells(const Column& column);

/// Whether `code` is one of the ".a" to ".z" of Stata and SAS, or the "._" of SAS.
[[nodiscard]] inline bool IsTag(std::string_view code) {
  return code.size() == 2 && code[0] == '.' &&
         ((code[1] >= 'a' && code[1] <= 'z') || code[1] == '_');
}

/// Reads and checks the keys, once the column has its values.
void ReadCoding(const SchemaNode& node, Column& column);

/// The keys that ReadCoding reads back as `coding`.
[[nodiscard]] Json CodingToJson(const Coding& coding);

}  // namespace twofold

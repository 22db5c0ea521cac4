#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/schema.h"

namespace twofold {

/// How a file spells numbers and dates.
struct Notation {
  char decimal = '.';
  /// Unset: only dates that can be read in one way are accepted.
  std::optional<DateOrder> date_order;
};

/// A number or date in `column`'s units, rounded down; nothing if `text` is not one.
[[nodiscard]] std::optional<int64_t> ParseUnits(std::string_view text, const Column& column,
                                                const Notation& notation);

/// The most bytes that WriteUnits writes.
inline constexpr size_t kMaxUnitsLength = 32;

/// Writes the canonical spelling ("-3", "12.50", "2024-02-29") and returns its end.
char* WriteUnits(int64_t units, const Column& column, char* out);
[[nodiscard]] std::string FormatUnits(int64_t units, const Column& column);

}  // namespace twofold

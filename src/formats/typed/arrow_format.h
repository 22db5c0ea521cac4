#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/table_info.h"
#include "formats/typed/time_zone.h"

namespace twofold {

/// What an Arrow format string says.
struct ArrowFormat {
  enum class Kind {
    kNull,
    kBoolean,
    kSigned,
    kUnsigned,
    kFloat,
    kDecimal,
    kDate,
    kTimestamp,
    kTime,
    kDuration,
    kText,
    kBinary,
    kList,
    kStruct,
  };
  /// Where a value of variable size lies.
  enum class Layout { kFixed, kOffsets, kView };

  Kind kind = Kind::kNull;
  /// Bytes in a value or in an offset; elements, for a list of fixed size.
  int64_t width = 0;
  Layout layout = Layout::kFixed;
  /// Ticks in a second (0 when a tick is a day), or a decimal's digits after the point.
  int64_t scale = 0;
  /// Null for a timestamp in UTC or without a zone.
  const TimeZone* zone = nullptr;

  /// Nothing for a type that has no spelling as a cell: unions, intervals, run-end encoding, and
  /// timestamps in a zone that is not known.
  [[nodiscard]] static std::optional<ArrowFormat> Parse(std::string_view format);
  /// The zone that the format of a timestamp names, or nothing.
  [[nodiscard]] static std::string_view ZoneName(std::string_view format);
  [[nodiscard]] Storage storage() const;
};

}  // namespace twofold

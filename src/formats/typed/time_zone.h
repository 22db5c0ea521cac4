#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/typed/spelling.h"

namespace twofold {

/// The zone of a column of timestamps. Its cells are spelled as that zone's clocks show them.
class TimeZone;

/// The zone with a name such as "Europe/Berlin", or with an offset such as "+05:30". It lasts as
/// long as the process. Null if the system does not know it.
[[nodiscard]] const TimeZone* FindTimeZone(std::string_view name);

/// Whether the zone's name stands for UTC itself.
[[nodiscard]] bool IsUtc(std::string_view name);

/// Appends what SpellInstant would, in the time of `zone`. When clocks go back, a time comes twice,
/// and the second is followed by its offset: "2024-10-27 02:30:00+01:00".
void SpellInZone(Instant instant, const TimeZone& zone, std::string& out);

/// The inverse.
[[nodiscard]] std::optional<Instant> ReadInZone(std::string_view text, const TimeZone& zone);

}  // namespace twofold

#pragma once

#include <span>

#include "privacy/random/random.h"
#include "schema/linked/record.h"

namespace twofold {

/// A curator counts each unit as so many records, each with one over this for its weight.
inline constexpr uint32_t kRecordsOfUnit = 24;

/// Exactly `copies` records for each of the `units`, one after the other. They depend on the unit's
/// own rows and on fresh random numbers, and hold the protected columns. A parent's records are
/// shared out as evenly as can be among its m rows, and each row expects one in m of them.
[[nodiscard]] CodeBatch RecordsOf(const LinkedSchema& schema, const Record& record,
                                  const UnitRows& rows, std::span<const uint32_t> units,
                                  uint32_t copies, RandomStream& random);

}  // namespace twofold

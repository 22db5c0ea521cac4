#pragma once

#include <cstdint>

#include "schema/schema.h"

namespace twofold {

class SchemaNode;

/// The place in Derivation::map for a cell of `source` with this code, and if it is in a bin, with
/// these units.
[[nodiscard]] size_t DerivedSlot(const Derivation& derived, const Column& source, size_t code,
                                 int64_t units);

/// Completes column `c`, which has `from`. Its source is complete; if that is derived too, the two
/// steps become one.
void ReadDerived(const SchemaNode& node, size_t c, Schema& schema);

}  // namespace twofold

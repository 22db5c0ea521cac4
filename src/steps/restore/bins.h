#pragma once

#include <span>
#include <string_view>

#include "base/text_column.h"
#include "privacy/random/random.h"
#include "schema/schema.h"

namespace twofold {

/// Replaces `cells` by a number or date drawn uniformly inside each of `bins`.
void DrawInBins(const Column& column, std::span<const Code> bins, std::string_view missing,
                RandomStream& random, TextColumn& cells);

}  // namespace twofold

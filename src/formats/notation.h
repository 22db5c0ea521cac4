#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/scalar.h"
#include "formats/header.h"

namespace twofold {

/// How the text cells of `rows` spell numbers and dates, where `options` does not say. With a
/// schema, only its numbers and dates count. `likely_decimal` settles a sample in which every
/// number can be read both ways, such as 1,234. What is unusual is added to `findings`.
[[nodiscard]] Notation DetectNotation(std::span<const SampleRow> rows, const Header& header,
                                      const ReadOptions& options, const Schema* schema,
                                      char likely_decimal, std::vector<std::string>& findings);

}  // namespace twofold

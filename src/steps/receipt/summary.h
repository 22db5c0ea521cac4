#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json_fwd.h"
#include "steps/tally/tally.h"
#include "twofold/message.h"

namespace twofold {

// What the operator is told of a release. It comes from public figures alone.

/// The line that every summary starts with.
[[nodiscard]] std::string SummarizeBudget(double epsilon, std::optional<double> delta,
                                          std::string_view method, std::string_view unit);

/// "1,500 people", or "1,500 units" where one ε covers something else, whose plural is not known.
[[nodiscard]] std::string CountedUnits(uint64_t count, std::string_view unit);

/// A line that counts the grades of the `pairs` of a receipt or a forecast, if there are any.
[[nodiscard]] std::string SummarizePairs(const Json& graded);

/// A few lines on a receipt, leading with ε per person.
[[nodiscard]] std::string Summarize(const Json& receipt);

/// For a weak local release, the error that a curator would have at the same ε. Otherwise empty.
[[nodiscard]] Phrase WhatACuratorWouldGive(const Tally& tally);

/// Says in plain words that the release is mostly noise, in its columns or in their pairs, and
/// what would help, if that is so.
[[nodiscard]] std::optional<std::string> NoiseWarning(const Json& receipt);

}  // namespace twofold

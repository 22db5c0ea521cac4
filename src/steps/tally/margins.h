#pragma once

#include <span>
#include <vector>

#include "steps/tally/estimate.h"

namespace twofold {

/// What a curator's tables say of each protected column. The margins of all tables that show its
/// codes, and the counts of any discovery, are averaged by their precision. Without cells, the
/// shares are even and only their variances mean anything.
[[nodiscard]] std::vector<Shares> ColumnsFromTables(const Schema& schema, const NoisyTables& tables,
                                                    double rows);

/// The joint shares of the runs of a curator's table `t`. A centred table gets its margins back
/// from `alone`, which has the unbiased shares of every column.
[[nodiscard]] Shares SharesOfTable(const Tally& tally, size_t t, const std::vector<Shares>& alone);

/// What all of a curator's tables say of the runs of two columns, of which the second varies
/// fastest. Empty if none has both.
[[nodiscard]] Shares PairFromTables(const Tally& tally, const std::vector<Shares>& alone,
                                    size_t first, size_t second);

/// Averages two independent estimates of the same shares by their precision. Either may be empty.
[[nodiscard]] Shares Combine(Shares one, const Shares& other);

}  // namespace twofold

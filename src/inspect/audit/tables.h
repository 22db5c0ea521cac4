#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "boundary/protect/exact_counts.h"

namespace twofold {

/// Has the contract of AddNoise. It is called on several threads at once.
using NoiseAdder = std::function<NoisyTables(ExactCounts counts, const Plan& plan, const Key& key)>;

/// What a curator's real counting and noise were seen to do.
struct TablesTest {
  /// From the plan's integers, rounded up.
  double rho = 0;
  /// The least ρ that fits how far one person moved each table, and how wide its noise was.
  double rho_lower_bound = 0;
  /// The noisy cells that were drawn.
  uint64_t draws = 0;
  std::vector<std::string> failures;
};

/// Counts two people who differ in every protected column, and draws all the tables `trials` times.
/// The noise of each table is compared with its exact law. A sound curator fails, or the bound is
/// wrong, with probability at most `risk`. `poll` gets the share of the work that is done.
[[nodiscard]] TablesTest TestTables(const Plan& plan, const NoiseAdder& add_noise,
                                    std::optional<size_t> trials, double risk, const Key& key,
                                    size_t threads, const std::function<void(double)>& poll);

}  // namespace twofold

#pragma once

#include <filesystem>
#include <string>

#include "base/json_fwd.h"
#include "privacy/mechanism/plan.h"

namespace twofold {

/// The largest plan, tally or model file that is read.
inline constexpr size_t kMaxStoredBytes = size_t{256} << 20;

enum class Claims {
  kVerify,  ///< Refuse a plan whose thresholds spend more than it states, or whose id is wrong.
  kAudit,   ///< Load it anyway, so that an audit can say by how much.
};

[[nodiscard]] Json PlanToJson(const Plan& plan);
[[nodiscard]] Plan PlanFromJson(const Json& json, const std::string& source,
                                Claims claims = Claims::kVerify);

/// A hash of the plan's JSON without its id, compact and with sorted keys.
[[nodiscard]] std::string PlanId(const Plan& plan);

}  // namespace twofold

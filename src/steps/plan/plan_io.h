#pragma once

#include <filesystem>
#include <string>

#include "base/json_fwd.h"
#include "privacy/mechanism/plan.h"

namespace twofold {

/// The largest plan, tally or model file that is read.
inline constexpr size_t kMaxStoredBytes = size_t{256} << 20;

enum class Claims {
  kVerify,     ///< Refuse a plan whose thresholds spend more than it states, or whose id is wrong.
  kAudit,      ///< Load it anyway, so that an audit can say by how much.
  kPublished,  ///< Like kVerify, for what PublishedPlanToJson wrote. Nobody is randomized under it.
};

[[nodiscard]] Json PlanToJson(const Plan& plan);
/// The plan as a tally, a model or a receipt holds it: without merged spellings. It keeps the id
/// that its reports name, and gains a `checksum` if that is no longer the hash of what is left.
[[nodiscard]] Json PublishedPlanToJson(const Plan& plan);
[[nodiscard]] Plan PlanFromJson(const Json& json, const std::string& source,
                                Claims claims = Claims::kVerify);

/// The plan without merged spellings, under an id of its own. A guess at them could be checked
/// against the whole plan's id, so a release whose plan is not published states this one.
[[nodiscard]] Plan WithoutMerged(Plan plan);

/// A hash of the plan's JSON without its id, compact and with sorted keys.
[[nodiscard]] std::string PlanId(const Plan& plan);

}  // namespace twofold

#pragma once

#include "privacy/random/key.h"
#include "steps/fit/model.h"
#include "twofold/monitor.h"

namespace twofold {

/// The plan for `schema` with `roles` applied. Warns if the schema was read from the data.
[[nodiscard]] Plan PlanCollection(Schema schema, const Roles& roles, const Budget& budget,
                                  Monitor& monitor);

/// What the owner's `key` gives for restoring with `model`. It tells nothing of `key`.
[[nodiscard]] Key RestoreKey(const Key& key, const Model& model);

}  // namespace twofold

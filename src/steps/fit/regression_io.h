#pragma once

#include "base/json_fwd.h"
#include "steps/fit/fitted_model.h"

namespace twofold {

/// Adds a model's regressions and measured tables to its stored form.
void AddRegressions(const FittedModel& model, Json& stored);

/// Reads them into a model that has its plan and strategy. A model from before version 2.0 has
/// neither, and its rows come from its mixture alone. It throws a JSON exception for what is
/// damaged.
void ReadRegressions(const Json& stored, FittedModel& model);

}  // namespace twofold

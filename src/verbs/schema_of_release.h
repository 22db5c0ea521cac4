#pragma once

#include <optional>

#include "inspect/evaluate/evaluate.h"
#include "steps/receipt/recipe.h"

namespace twofold {

// The schema by which `evaluate` compares a release: the `given` one with the roles and the weight
// that the release's receipt states, or else the receipt's own. Role flags still apply after that.

/// For one table. This may add to the roles of `options`, and sets its `schema_of_receipt`.
[[nodiscard]] std::optional<Schema> SchemaOfRelease(std::optional<Schema> given,
                                                    const Recipe& recipe, EvaluateOptions& options);

[[nodiscard]] std::optional<LinkedSchema> SchemaOfRelease(std::optional<LinkedSchema> given,
                                                          const Recipe& recipe,
                                                          const EvaluateOptions& options);

}  // namespace twofold

#pragma once

#include <span>

#include "privacy/mechanism/plan.h"

namespace twofold {

/// The questions and forms of `joint` under one budget per person. Splitting it over all of
/// `columns` would drown them, so each person answers a random few.
void AddSampledQuestions(std::span<const size_t> columns, Epsilon epsilon, Plan& plan);

}  // namespace twofold

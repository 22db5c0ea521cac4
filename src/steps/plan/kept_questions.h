#pragma once

#include "schema/schema.h"

namespace twofold {

/// Refuses, as an input error, a collection in which a protected answer decides whether a kept
/// question is asked.
void CheckKeptQuestions(const Schema& schema);

}  // namespace twofold

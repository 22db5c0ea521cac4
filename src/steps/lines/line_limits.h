#pragma once

#include <algorithm>
#include <cstddef>

#include "privacy/mechanism/plan.h"

namespace twofold {

// What a report line may hold. docs/file-formats.md states these.

inline constexpr size_t kMaxNonceBytes = 64;
/// The room for all the kept cells of one report, as JSON.
inline constexpr size_t kMaxKeptBytes = size_t{1} << 20;

/// The longest line that can be a report of `plan`, with ample room for white space.
[[nodiscard]] inline size_t MaxLineBytes(const Plan& plan) {
  size_t answers = 0;
  for (const Form& form : plan.forms) {
    size_t widest = 0;
    for (const uint32_t q : form.questions) {
      widest = std::max<size_t>(widest, plan.questions[q].channel.width);
    }
    answers = std::max(answers, form.ask * (64 + 16 * widest));
  }
  const bool keeps = std::ranges::count(plan.schema.columns, Role::kKeep, &Column::role) > 0;
  return 1024 + answers + (keeps ? kMaxKeptBytes : 0);
}

}  // namespace twofold

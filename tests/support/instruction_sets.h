#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace twofold {

/// Calls `check` once for each set of vector instructions that this processor has.
template <typename Check>
void OnEveryInstructionSet(Check check) {
  for (int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    SCOPED_TRACE(hwy::TargetName(targets & -targets));
    hwy::SetSupportedTargetsForTest(targets);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace twofold

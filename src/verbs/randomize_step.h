#pragma once

#include "input/reader.h"
#include "privacy/random/keying.h"
#include "steps/publish/report_lines.h"

namespace twofold {

struct RandomizeSettings {
  Keying keying;
  size_t threads = 1;
  bool shuffled = false;
};

/// Gives `write` one line for each row, and returns how many. The lines are in row order, or in
/// random order if `settings.shuffled`.
uint64_t RandomizeToLines(const TableSource& source, const Plan& plan,
                          const RandomizeSettings& settings, const WriteLines& write,
                          Monitor& monitor);

}  // namespace twofold

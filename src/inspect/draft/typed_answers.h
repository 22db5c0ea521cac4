#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/draft/profile.h"

namespace twofold {

/// One value of a column, and the number of rows that have it.
struct Answer {
  std::string text;
  uint64_t rows = 0;
};

/// Which of a column's `answers` people seem to have typed, and not to have chosen from a list.
/// The table has `rows` rows.
[[nodiscard]] std::vector<bool> FindTyped(std::string_view name, const std::vector<Answer>& answers,
                                          uint64_t rows);

/// Whether cells are lists from a few options, as answers to "tick all that apply" are.
[[nodiscard]] bool HoldsTickedOptions(const ColumnProfile& profile);

}  // namespace twofold

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace twofold {

/// For one table in which a person has several rows. See docs/linked.md.
struct Grouping {
  /// The column that identifies people. All rows of one then share one ε.
  std::optional<std::string> person;
  /// The most rows that a person has in the release. It goes with `person`.
  std::optional<size_t> max_rows;
  /// Columns that describe the person, and so are the same in all their rows.
  std::vector<std::string> per_person;
};

}  // namespace twofold

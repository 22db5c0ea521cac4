#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace twofold {

// The one scale on which a receipt grades its bounds, and the private report the true errors.

inline constexpr std::string_view kReliable = "reliable";
inline constexpr std::string_view kRoughGrade = "rough";
inline constexpr std::string_view kNotMeasured = "not measured";
/// The best comes first.
inline constexpr std::array kGrades = {kReliable, kRoughGrade, kNotMeasured};

/// The largest error, a total variation distance, of anything that is graded reliable.
inline constexpr double kReliableError = 0.05;
/// With a larger error, over what it could be at most, a table says little more than a guess.
inline constexpr double kUselessError = 0.35;

/// Pairs are graded among so many columns, since the receipt lists each.
inline constexpr size_t kMostGradedColumns = 200;

/// The place of a grade among kGrades. Any other word counts as the worst.
[[nodiscard]] constexpr size_t GradeRank(std::string_view grade) {
  if (grade == kReliable) return 0;
  return grade == kRoughGrade ? 1 : 2;
}

/// The grade of a table with so many `cells` that has this `error`.
[[nodiscard]] constexpr std::string_view GradeOfError(double error, size_t cells) {
  if (error <= kReliableError) return kReliable;
  const double most = 1 - 1 / static_cast<double>(std::max<size_t>(cells, 2));
  return error <= kUselessError * most ? kRoughGrade : kNotMeasured;
}

}  // namespace twofold

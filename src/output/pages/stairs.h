#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/pages/html.h"

namespace twofold {

/// The most rows of a map. With more, its squares would have no room for their marks.
inline constexpr size_t kMostStairs = 24;

/// A coloured square of a map. One without a colour is left blank.
struct Square {
  std::string colour;
  bool dark = false;
  /// One or two characters, which say what the colour says.
  std::string mark;
  /// The same in words, with any figures.
  std::string text;
};

/// The square of a grade on the one scale of both pages: 0 is the best, and 2 the worst.
[[nodiscard]] Square GradeSquare(size_t rank, std::string text = "");

/// A column, with a square for its pair with each earlier one, and perhaps a last one for itself.
struct Stair {
  std::string name;
  std::vector<Square> squares;
  /// What follows the name in the map, such as "(kept)".
  std::string remark;
};

/// The map of the ascending `places` of `stairs` alone.
[[nodiscard]] std::vector<Stair> SomeStairs(const std::vector<Stair>& stairs,
                                            const std::vector<size_t>& places);

/// A map of pairs. Its squares narrow to fit any page, and its names stay whole and legible.
[[nodiscard]] Html Stairs(const std::vector<Stair>& stairs, std::string_view caption);

/// A line of a legend.
[[nodiscard]] Html Keyed(const Square& square, const Html& meaning);

}  // namespace twofold

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/pages/html.h"

namespace twofold {

/// A coloured square of a map. One without a colour is left blank.
struct Square {
  std::string colour;
  bool dark = false;
  /// One or two characters, shown where the square is large enough.
  std::string mark;
  std::string title;
};

/// A row of squares, and the name that ends it.
struct Stair {
  std::string name;
  std::vector<Square> squares;
};

/// A map of pairs. Its squares narrow to fit any page, and its names stay whole and legible.
[[nodiscard]] Html Stairs(const std::vector<Stair>& stairs, std::string_view caption);

/// A line of a legend.
[[nodiscard]] Html Keyed(const Square& square, const Html& meaning);

}  // namespace twofold

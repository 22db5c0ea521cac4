#include "output/pages/stairs.h"

#include <fmt/format.h>

#include "output/pages/page.h"

namespace twofold {
namespace {

// The most rows whose squares have room for a mark: on a phone, and on a wider page.
constexpr size_t kFewStairs = 12;
constexpr size_t kManyStairs = 26;

Html Drawn(const Square& square, bool marked) {
  if (square.colour.empty()) return Element("i", Html());
  const std::string style =
      fmt::format("background:{}{}", square.colour, square.dark ? ";color:#fff" : "");
  return Element("i", {{"style", style}, {"title", square.title}}, marked ? square.mark : "");
}

}  // namespace

Html Stairs(const std::vector<Stair>& stairs, std::string_view caption) {
  const size_t count = stairs.size();
  Html rows;
  for (const auto& [name, squares] : stairs) {
    Html row;
    for (const Square& square : squares) row += Drawn(square, count <= kManyStairs);
    rows += Element("div", row + Element("span", Label(name)));
  }
  const char* style = count <= kFewStairs    ? "stairs"
                      : count <= kManyStairs ? "stairs many"
                                             : "stairs most";
  return Element(
      "figure",
      (caption.empty() ? Html() : Element("h3", caption)) +
          Element("div", {{"class", style}, {"style", fmt::format("--n:{}", count)}}, rows));
}

Html Keyed(const Square& square, const Html& meaning) {
  return Styled("p", "key", Drawn(square, /*marked=*/true) + Element("span", meaning));
}

}  // namespace twofold

#include "output/pages/stairs.h"

#include <fmt/format.h>

#include "output/pages/page.h"

namespace twofold {
namespace {

// The most rows whose squares have room on a phone for a mark of the usual size.
constexpr size_t kFewStairs = 12;

Html Drawn(const Square& square, const std::string& title) {
  if (square.colour.empty()) return Element("i", Html());
  const std::string style =
      fmt::format("background:{}{}", square.colour, square.dark ? ";color:#fff" : "");
  return Element("i", {{"style", style}, {"title", title}}, square.mark);
}

}  // namespace

Square GradeSquare(size_t rank, std::string text) {
  // Dark, middle and light, so that they differ in grey too.
  if (rank == 0) return {"#0b5394", /*dark=*/true, "✓", std::move(text)};
  return {rank == 1 ? "#e9b44c" : "#e2e5ea", false, rank == 1 ? "~" : "?", std::move(text)};
}

std::vector<Stair> SomeStairs(const std::vector<Stair>& stairs, const std::vector<size_t>& places) {
  std::vector<Stair> some;
  for (const size_t i : places) {
    Stair& stair = some.emplace_back(Stair{stairs[i].name, {}, stairs[i].remark});
    for (const size_t j : places) {
      if (j < stairs[i].squares.size()) stair.squares.push_back(stairs[i].squares[j]);
    }
  }
  return some;
}

Html Stairs(const std::vector<Stair>& stairs, std::string_view caption) {
  Html rows;
  for (size_t i = 0; i < stairs.size(); ++i) {
    const auto& [name, squares, remark] = stairs[i];
    Html row;
    for (size_t j = 0; j < squares.size(); ++j) {
      const std::string first = j < i ? stairs[j].name + " × " : "";
      row += Drawn(squares[j], fmt::format("{}{}: {}", first, name, squares[j].text));
    }
    rows +=
        Element("div", row + Element("span", Label(name) + (remark.empty() ? "" : " " + remark)));
  }
  const char* style = stairs.size() <= kFewStairs ? "stairs" : "stairs many";
  return Element(
      "figure",
      (caption.empty() ? Html() : Element("h3", caption)) +
          Element("div", {{"class", style}, {"style", fmt::format("--n:{}", stairs.size())}},
                  rows));
}

Html Keyed(const Square& square, const Html& meaning) {
  return Styled("p", "key", Drawn(square, "") + Element("span", meaning));
}

}  // namespace twofold

#include "output/companion/grade_map.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"
#include "output/pages/stairs.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

constexpr std::array kGrades = {kReliable, kRoughGrade, kNotMeasured};

/// Dark, middle and light, so that they differ in grey too.
Square SquareOf(std::string_view grade) {
  if (grade == kReliable) return {"#0b5394", /*dark=*/true, "✓"};
  return grade == kRoughGrade ? Square{"#e9b44c", false, "~"} : Square{"#eceef1", false, "?"};
}

std::string Capitalized(std::string_view grade) {
  return static_cast<char>(grade[0] - 'a' + 'A') + std::string(grade.substr(1));
}

/// "rough, with an error of up to 7.5%".
std::string GradeText(const Json& graded) {
  std::string grade = graded.at("grade");
  if (grade == kNotMeasured || !graded.contains("error_bound")) return grade;
  return fmt::format("{}, with an error of up to {}", grade, Percent(graded["error_bound"]));
}

Square Graded(const Json& graded, const std::string& name) {
  Square square = SquareOf(graded.at("grade").get<std::string>());
  square.title = fmt::format("{}: {}", name, GradeText(graded));
  return square;
}

Html GradeLegend() {
  const std::array<std::string, 3> meanings = {
      fmt::format("At most {:.0f}% of the rows are in the wrong cell of its table, nine times in "
                  "ten or more.",
                  100 * kReliableError),
      "The broad shape shows, and so do strong relations, often weaker than they are.",
      "The noise hides it. If you see no relation here, that does not mean that there is none."};
  Html legend;
  for (size_t g = 0; g < kGrades.size(); ++g) {
    legend += Keyed(SquareOf(kGrades[g]),
                    Element("strong", Capitalized(kGrades[g]) + ". ") + meanings[g]);
  }
  return legend;
}

}  // namespace

Html GradeMap(const Json& receipt) {
  std::map<std::string, size_t> places;
  for (const Json& pair : receipt.at("pairs")) {
    for (const Json& name : pair.at("columns")) places[name] = 0;
  }
  std::vector<Stair> stairs;
  size_t published = 0;
  for (const Json& column : receipt.at("columns")) {
    const std::string name = column.at("name");
    const bool graded = column.contains("grade");
    published += graded || column.at("role") == "keep";
    if (!places.contains(name) && !(graded && published <= kMostGradedColumns)) continue;
    places[name] = stairs.size();
    Stair& stair = stairs.emplace_back(graded ? name : name + " (kept)");
    stair.squares.resize(stairs.size());
    if (graded) stair.squares.back() = Graded(column, name);
  }
  for (const Json& pair : receipt["pairs"]) {
    const std::vector<std::string> names = pair.at("columns");
    stairs.at(places.at(names[1])).squares.at(places.at(names[0])) =
        Graded(pair, names[0] + " × " + names[1]);
  }
  Html html = GradeLegend() +
              Styled("p", "quiet",
                     "The square next to a name grades that column. Every other square grades a "
                     "pair: the name that ends its row, and the name at the top of its column. The "
                     "grades are listed with each column below.") +
              Stairs(stairs, "");
  if (HasSeveralRows(receipt)) {
    html +=
        Styled("p", "quiet",
               "The grades count each person once. A table of all their rows can err more, since "
               "people with many rows then weigh more.");
  }
  if (published <= kMostGradedColumns) return html;
  return html + Styled("p", "caution",
                       fmt::format("Pairs are graded among the first {} columns only. Take the "
                                   "others as not measured.",
                                   kMostGradedColumns));
}

Html GradesOfColumn(const Json& receipt, const Json& column) {
  std::array<std::vector<std::string>, 3> partners;
  for (const Json& pair : receipt.at("pairs")) {
    const Json& names = pair.at("columns");
    if (names[0] != column.at("name") && names[1] != column.at("name")) continue;
    const auto* grade = std::ranges::find(kGrades, pair.at("grade").get<std::string>());
    partners.at(grade - kGrades.begin()).push_back(names[names[0] == column["name"] ? 1 : 0]);
  }
  Html html = "Its shares are " + GradeText(column) + ".";
  // The longest list goes last, where it need not be spelled out.
  std::array<size_t, 3> order = {0, 1, 2};
  std::ranges::stable_sort(order, {}, [&](size_t g) { return partners[g].size(); });
  for (const size_t g : order) {
    if (partners[g].empty()) continue;
    const bool rest = g == order.back() && partners[g].size() > 3;
    html += " " + Element("strong", Capitalized(kGrades[g])) + " with " +
            (!rest                        ? Labels(partners[g])
             : partners[order[1]].empty() ? Html("every other column")
                                          : Html("the rest")) +
            ".";
  }
  return html;
}

}  // namespace twofold

#include "output/public_page/grade_map.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "output/pages/charts.h"
#include "output/pages/page.h"
#include "output/pages/pair_finder.h"
#include "steps/receipt/grades.h"

namespace twofold {
namespace {

/// "rough, with an error of up to 7.5%".
std::string GradeText(const PageWords& say, const Json& graded) {
  const std::string grade = graded.at("grade");
  if (grade == kNotMeasured || !graded.contains("error_bound")) return say.Grade(grade);
  return say.Plain("bounded",
                   {{"grade", say.Grade(grade)}, {"error", say.Share(graded["error_bound"])}});
}

size_t RankOf(const Json& graded) { return GradeRank(graded.at("grade").get<std::string>()); }

Html GradeLegend(const PageWords& say) {
  constexpr std::array kMeanings = {"reliable_means", "rough_means", "not_measured_means"};
  const std::string share = say.language().Percent(fmt::format("{:.0f}", 100 * kReliableError));
  Html legend;
  for (size_t g = 0; g < kGrades.size(); ++g) {
    legend += Keyed(GradeSquare(g), Element("strong", say.Grade(std::string(kGrades[g]))) + " – " +
                                        say(kMeanings[g], {{"share", share}}));
  }
  return legend;
}

}  // namespace

Html GradeMap(const PageWords& say) {
  const Json& receipt = say.receipt();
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
    Stair& stair = stairs.emplace_back(Stair{name, {}, graded ? "" : say.Plain("kept_column")});
    stair.squares.resize(stairs.size());
    if (graded) stair.squares.back() = GradeSquare(RankOf(column), GradeText(say, column));
  }
  std::vector<double> merits(stairs.size());
  for (const Json& pair : receipt["pairs"]) {
    const size_t first = places.at(pair.at("columns")[0]);
    const size_t second = places.at(pair["columns"][1]);
    const auto [j, i] = std::minmax(first, second);
    stairs[i].squares[j] = GradeSquare(RankOf(pair), GradeText(say, pair));
    for (const size_t place : {i, j})
      merits[place] += static_cast<double>(kGrades.size() - RankOf(pair));
  }

  Html notes = say("map");
  if (stairs.size() > kMostStairs) {
    notes += " " + say("map_part",
                       {{"count", say.Count(kMostStairs)}, {"total", say.Count(stairs.size())}});
  }
  Html html = GradeLegend(say) + Styled("p", "quiet", notes) +
              Stairs(SomeStairs(stairs, Heaviest(merits, kMostStairs)), "") +
              PairFinder(stairs, {say("find_pair"), say("first_column"), say("second_column")});
  if (published <= kMostGradedColumns) return html;
  return html +
         Styled("p", "caution", say("graded_first", {{"count", say.Count(kMostGradedColumns)}}));
}

Html GradesOfColumn(const PageWords& say, const Json& column) {
  const Json& name = column.at("name");
  std::array<std::vector<Html>, 3> partners;
  for (const Json& pair : say.receipt().at("pairs")) {
    const Json& names = pair.at("columns");
    if (names[0] == name || names[1] == name)
      partners.at(RankOf(pair)).push_back(LabelOf(names[names[0] == name ? 1 : 0]));
  }
  Html html = say("column_grade", {{"grade", GradeText(say, column)}});
  for (const Json& transition : say.receipt().value("transitions", Json::array())) {
    if (transition.at("column") == name)
      html += " " + say("transition", {{"grade", GradeText(say, transition)}});
  }
  // The longest list goes last, where it need not be spelled out.
  std::array<size_t, 3> order = {0, 1, 2};
  std::ranges::stable_sort(order, {}, [&](size_t g) { return partners[g].size(); });
  for (const size_t g : order) {
    if (partners[g].empty()) continue;
    const bool rest = g == order.back() && partners[g].size() > 3;
    const Html those = rest ? say(partners[order[1]].empty() ? "all_partners" : "other_partners")
                            : say.List(partners[g]);
    html += " " + say("partners", {{"grade", Element("strong", say.Grade(std::string(kGrades[g])))},
                                   {"columns", those}});
  }
  return html;
}

}  // namespace twofold

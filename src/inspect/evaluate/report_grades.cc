#include "inspect/evaluate/report_grades.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "inspect/evaluate/remedies.h"
#include "inspect/evaluate/true_grades.h"
#include "inspect/evaluate/verdict.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/charts.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"
#include "output/pages/pair_finder.h"
#include "steps/receipt/grade_scale.h"

namespace twofold {
namespace {

constexpr size_t kWorstListed = 10;

Html Below(std::string_view text) { return Styled("div", "quiet", text); }

/// The grade, above the public page's if that is another.
Html GradeCell(const Json& graded) {
  const std::string grade = graded.at("grade");
  const std::string stated = graded.value("public_grade", grade);
  return grade + (stated == grade ? Html() : Below("public: " + stated));
}

Html Legend(const Json& evaluation) {
  Html html;
  for (size_t g = 0; g < kGrades.size(); ++g)
    html += Keyed(GradeSquare(g), Element("strong", kGrades[g]) + " – " + kGradeMeanings.at(g));
  size_t stricter = 0;
  for (const char* key : {"columns", "pairs"}) {
    for (const Json& one : evaluation.at(key)) {
      stricter +=
          one.contains("public_grade") && GradeRank(one["public_grade"].get<std::string>()) >
                                              GradeRank(one.at("grade").get<std::string>());
    }
  }
  if (stricter == 0) return html;
  return html + Element("p", fmt::format("The public page has the same scale, but cannot see the "
                                         "original, so it allows for bad luck. It is stricter than "
                                         "this report on {} of the columns and pairs.",
                                         Grouped(stricter)));
}

/// The errors of the pairs among the columns at `shown`, beside those of the two yardsticks.
Html HeatMaps(const Json& evaluation, const std::vector<size_t>& shown) {
  std::vector<std::string> names;
  std::map<std::string, size_t> places;
  for (const size_t c : shown) {
    places[evaluation.at("columns")[c].at("name")] = names.size();
    names.push_back(evaluation["columns"][c]["name"]);
  }
  std::vector<Triangle> maps(3, Triangle(names.size(), Triangle::value_type(names.size())));
  double scale = 0;
  for (const Json& pair : evaluation.at("pairs")) {
    const auto first = places.find(pair.at("columns").at(0));
    const auto second = places.find(pair["columns"].at(1));
    if (first == places.end() || second == places.end()) continue;
    const auto [j, i] = std::minmax(first->second, second->second);
    size_t map = 0;
    for (const Json* entry : {&pair, &pair.at("resampled"), &pair.at("shuffled")}) {
      const double error = entry->at("tvd2");
      maps[map++][i][j] = error;
      scale = std::max(scale, error);
    }
  }
  constexpr size_t kSideBySide = 10;
  const Html all = HeatMap(names, maps[0], scale, "Release") +
                   HeatMap(names, maps[1], scale, "Resampled: the best possible") +
                   HeatMap(names, maps[2], scale, "Shuffled: all relations lost");
  return (names.size() <= kSideBySide ? Styled("div", "side", all) : all) +
         Styled("p", "quiet", "In percent; darker is worse.") + HeatLegend(scale);
}

Html Maps(const Json& evaluation) {
  const Json& columns = evaluation.at("columns");
  // A map of sampled pairs would be nearly empty.
  if (columns.size() > kMostGradedColumns) return {};
  std::vector<Stair> stairs;
  std::map<std::string, size_t> places;
  std::vector<double> faults(columns.size());
  const auto square = [](const Json& graded) {
    return GradeSquare(GradeRank(graded.at("grade").get<std::string>()), DescribeGrade(graded));
  };
  for (const Json& column : columns) {
    const std::string name = column.at("name");
    places[name] = stairs.size();
    Stair& stair =
        stairs.emplace_back(Stair{name, {}, column.at("role") == "keep" ? "(kept)" : ""});
    stair.squares.resize(stairs.size());
    if (column.contains("grade")) stair.squares.back() = square(column);
  }
  for (const Json& pair : evaluation.at("pairs")) {
    const auto [j, i] =
        std::minmax(places.at(pair.at("columns")[0]), places.at(pair["columns"][1]));
    stairs[i].squares[j] = square(pair);
    for (const size_t place : {i, j})
      faults[place] =
          std::max(faults[place], static_cast<double>(WorstRank(pair)) + GradedError(pair));
  }
  const std::vector<size_t> shown = Heaviest(faults, kMostStairs);
  std::string notes =
      "The square next to a name grades that column. Every other square grades a pair: the name "
      "that ends its row, and the name at the top of its column.";
  if (shown.size() < stairs.size()) {
    notes += fmt::format(" The map shows the {} of the {} columns that have the worst pairs.",
                         shown.size(), stairs.size());
  }
  Html html = Styled("p", "quiet", notes) + Stairs(SomeStairs(stairs, shown), "") +
              PairFinder(stairs, {"Find a pair of columns", "First column", "Second column"});
  if (evaluation["pairs"].empty()) return html;
  return html + Fold("The error of each pair, beside its yardsticks", HeatMaps(evaluation, shown));
}

std::vector<const Json*> FewWorst(const Json& list) {
  std::vector<const Json*> worst = WorstGraded(list);
  worst.resize(std::min(worst.size(), kWorstListed));
  return worst;
}

Html WorstColumns(const Json& evaluation) {
  std::vector<Row> rows;
  for (const Json* column : FewWorst(evaluation.at("columns"))) {
    Row& row = rows.emplace_back(Row{
        Label(column->at("name").get<std::string>()), GradeCell(*column),
        Percent(GradedError(*column)) + Below(Percent(column->at("resampled").at("tvd1"))), "–"});
    if (const std::optional<Errors> errors = NumberErrorsOf(*column)) {
      row.back() = column->at("numbers_grade").get<std::string>() +
                   Below(fmt::format("error {:.2f}", errors->released));
    }
  }
  if (rows.empty()) return {};
  return Section(
      "The worst columns",
      Styled("p", "quiet",
             fmt::format("Below each error is that of a second sample. {}", kNumbersNotice)) +
          Table("ttnt", {"Column", "Shares", "Error", "Numbers"}, rows));
}

Html WorstPairs(const Json& evaluation) {
  const std::vector<const Json*> worst = FewWorst(evaluation.at("pairs"));
  if (worst.empty()) return {};
  std::vector<Errors> errors;
  double scale = 0;
  for (const Json* pair : worst) {
    const Errors& one = errors.emplace_back(ErrorsOf(*pair, "tvd2").value_or(Errors()));
    scale = std::max({scale, one.released, one.resampled, one.shuffled});
  }
  std::vector<Row> rows;
  for (size_t p = 0; p < worst.size(); ++p) {
    const auto [released, resampled, shuffled] = errors[p];
    rows.push_back({Label(PairName(*worst[p])), GradeCell(*worst[p]),
                    MarkedBar(released, resampled, shuffled, scale), Percent(released),
                    Percent(resampled), Percent(shuffled)});
  }
  const Row headings = {"Pair", "Grade", "", "Error", "Resampled", "Shuffled"};
  return Section(
      "The worst pairs",
      Styled("div", "wide",
             Styled("p", "quiet c",
                    "The bar is the error, the ring resampled, and the diamond shuffled.") +
                 Table("ttcnnn", headings, rows)));
}

}  // namespace

Html ReportGrades(const Json& evaluation) {
  return Section("What was measured", Legend(evaluation) + Maps(evaluation)) +
         WorstColumns(evaluation) + WorstPairs(evaluation);
}

std::string DescribeGrade(const Json& graded) {
  const bool single = graded.contains("name");
  const Errors errors = ErrorsOf(graded, single ? "tvd1" : "tvd2").value_or(Errors());
  const std::string grade = graded.at("grade");
  std::string text = fmt::format("{}, with an error of {}", grade, Percent(errors.released));
  if (graded.contains("tvd1_by_person"))
    text += fmt::format(" by row and {} by person", Percent(graded["tvd1_by_person"]));
  text += fmt::format("; resampled {}", Percent(errors.resampled));
  if (!single) text += fmt::format(", shuffled {}", Percent(errors.shuffled));
  const std::string stated = graded.value("public_grade", grade);
  return text + (stated == grade ? "." : fmt::format(". The public page says {}.", stated));
}

}  // namespace twofold

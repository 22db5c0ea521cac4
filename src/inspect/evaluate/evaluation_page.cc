#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/names.h"
#include "inspect/evaluate/evaluate.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/charts.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"

namespace twofold {
namespace {

constexpr size_t kValuesShown = 20;
constexpr size_t kPairsShown = 10;
// Up to this many columns, three heat maps fit side by side.
constexpr size_t kNarrowTable = 10;

Html Quiet(std::string_view text) { return Styled("p", "quiet", text); }

std::vector<Row> ToRows(const TextRows& text) {
  std::vector<Row> rows;
  for (const std::vector<std::string>& row : text) rows.emplace_back(row.begin(), row.end());
  return rows;
}

Html FigureTable(const Json& figures) {
  return Table("tnnnt", {"Mean", "Release", "Resampled", "Shuffled", ""},
               ToRows(FigureRows(figures)));
}

Html Summary(const Json& evaluation) {
  Html html = Quiet(fmt::format("{} and {} in the release; {} in the original.",
                                Counted(evaluation.at("released_rows"), "row"),
                                Counted(evaluation.at("columns").size(), "column"),
                                Counted(evaluation.at("original_rows"), "row")));
  for (const Json& paragraph : evaluation.at("verdict")) {
    html += Statement(paragraph.get<std::string>());
  }
  for (const Json& note : evaluation.at("notes")) {
    html += Styled("p", "caution", note.get<std::string>());
  }
  html += FigureTable(evaluation);
  if (evaluation.contains("weighted")) {
    const Json& weighted = evaluation.at("weighted");
    html += Element("p", WeightedTotals(weighted)) + FigureTable(weighted);
  }
  return html + Quiet(fmt::format("The error of a column or pair is its total variation distance: "
                                  "the share of rows that would have to change for it to match. {}",
                                  kYardstickNotice));
}

Html Risk(const Json& risk) {
  return Section("Disclosure risk",
                 Element("p", RiskScenario(risk)) +
                     Table("tnn", {"", "Original", "Release"}, ToRows(RiskRows(risk))) +
                     Styled("p", "caution", kRiskNotice));
}

Html HeatMaps(const Json& evaluation) {
  std::vector<std::string> names;
  std::map<std::string, size_t> places;
  for (const Json& column : evaluation.at("columns")) {
    places[column.at("name")] = names.size();
    names.push_back(column.at("name"));
  }
  std::vector<Triangle> maps(3, Triangle(names.size(), Triangle::value_type(names.size())));
  double scale = 0;
  for (const Json& pair : evaluation.at("pairs")) {
    const size_t j = places.at(pair.at("columns").at(0));
    const size_t i = places.at(pair.at("columns").at(1));
    size_t map = 0;
    for (const Json* entry : {&pair, &pair.at("resampled"), &pair.at("shuffled")}) {
      const double error = entry->at("tvd2");
      maps[map++][i][j] = error;
      scale = std::max(scale, error);
    }
  }
  const Html release = HeatMap(names, maps[0], scale, "Release");
  const Html yardsticks = HeatMap(names, maps[1], scale, "Resampled: the best possible") +
                          HeatMap(names, maps[2], scale, "Shuffled: all relations lost");
  return (names.size() <= kNarrowTable ? Styled("div", "side", release + yardsticks)
                                       : release + Styled("div", "side", yardsticks)) +
         HeatLegend(scale);
}

Html Pairs(const Json& evaluation) {
  const std::vector<const Json*> worst = Worst(evaluation.at("pairs"), "tvd2", kPairsShown);
  double scale = 0;
  for (const Json* pair : worst) {
    scale = std::max<double>({scale, pair->at("tvd2"), pair->at("resampled").at("tvd2"),
                              pair->at("shuffled").at("tvd2")});
  }
  std::vector<Row> rows;
  for (const Json* pair : worst) {
    const double released = pair->at("tvd2");
    const double resampled = pair->at("resampled").at("tvd2");
    const double shuffled = pair->at("shuffled").at("tvd2");
    rows.push_back({Label(PairName(*pair)), MarkedBar(released, resampled, shuffled, scale),
                    Percent(released), Percent(resampled), Percent(shuffled)});
  }
  const Row headings = {"Pair", "", "Release (bar)", "Resampled (ring)", "Shuffled (diamond)"};
  Html table = Section("The worst pairs", Styled("div", "wide", Table("tcnnn", headings, rows)));
  // A map of sampled pairs would be huge and nearly empty.
  if (evaluation.at("pair_counts").at("total") != evaluation.at("pairs").size()) return table;
  return Section("The error of every pair of columns",
                 Quiet("In percent; darker is worse. A square belongs to the name above it and the "
                       "name to its right.") +
                     HeatMaps(evaluation)) +
         table;
}

Html Combinations(const Json& combinations) {
  if (combinations.empty()) return {};
  std::vector<Row> rows;
  for (const Json& combination : combinations) {
    rows.push_back({Label(DescribeCombination(combination)),
                    Element("pre", combination.at("rule").get<std::string>())});
  }
  return Section("Combinations that the original lacks",
                 Quiet(kCombinationNotice) +
                     Styled("div", "wide", Table("tt", {"Combination", "Rule"}, rows)));
}

Html Shares(const Json& column) {
  if (!column.contains("values")) return Quiet("There are too many values to list.");
  const std::vector<double> before = column.at("original").at("shares");
  const std::vector<double> after = column.at("released").at("shares");
  std::vector<double> larger(before.size());
  for (size_t v = 0; v < larger.size(); ++v) larger[v] = std::max(before[v], after[v]);
  const double scale = std::ranges::max(larger);

  std::vector<Row> rows;
  double before_left = 1;
  double after_left = 1;
  for (const size_t v : Heaviest(larger, kValuesShown)) {
    rows.push_back({Label(column.at("values").at(v).get<std::string>()),
                    PairedBars(before[v], after[v], scale), Percent(before[v]), Percent(after[v])});
    before_left -= before[v];
    after_left -= after[v];
  }
  if (rows.size() < larger.size()) {
    rows.push_back({Element("i", Counted(larger.size() - rows.size(), "rarer value")), "",
                    Percent(std::max(before_left, 0.0)), Percent(std::max(after_left, 0.0))});
  }
  return Table("tcnn", {"", "", "Original", "Release"}, rows);
}

Html Columns(const Json& evaluation) {
  Html cards;
  Html kept;
  for (const Json& column : evaluation.at("columns")) {
    const Html name = Label(column.at("name").get<std::string>());
    if (!column.contains("tvd1")) {
      kept += (kept.markup().empty() ? "Kept as they are: " : ", ") + name;
      continue;
    }
    const std::string errors = fmt::format(
        "Error {}; resampled {}, shuffled {}.", Percent(column.at("tvd1")),
        Percent(column.at("resampled").at("tvd1")), Percent(column.at("shuffled").at("tvd1")));
    cards += Element("article", Element("h3", name) + Quiet(errors) + Shares(column));
  }
  return Section("Each column, before and after",
                 Quiet("The upper, grey bar is the original; the lower, blue bar is the release.") +
                     Styled("div", "cards", cards) + Element("p", kept));
}

Html MeansAndVariances(const Json& evaluation) {
  std::vector<Row> rows;
  for (const Json& column : evaluation.at("columns")) {
    if (!column.contains("tvd1")) continue;
    const auto add = [&](const char* of, const Json& before, const Json& after, const Html& kl) {
      rows.push_back({Label(column.at("name").get<std::string>()), of, Rounded(before.at("mean")),
                      Rounded(after.at("mean")), Rounded(before.at("variance")),
                      Rounded(after.at("variance")), kl});
    };
    const Json& before = column.at("original");
    const Json& after = column.at("released");
    add("codes", before, after, Figure(column.at("kl_normal")));
    for (const auto& [key, of] :
         {std::pair("numbers", "numbers"), std::pair("weighted_numbers", "numbers, weighted")}) {
      if (before.contains(key) && after.contains(key)) add(of, before.at(key), after.at(key), "");
    }
  }
  const Row headings = {
      "Column",   "Of", "Original mean", "Released mean", "Original variance", "Released variance",
      "kl_normal"};
  return Section("Means and variances",
                 Quiet("Codes number a column's values or bins from 0, in the schema's order.") +
                     Styled("div", "wide", Table("ttnnnnn", headings, rows)));
}

}  // namespace

std::string EvaluationPage(const Json& evaluation) {
  Html body = Styled("p", "banner", Element("strong", "PRIVATE. ") + kPrivateNotice);
  body += Element("h1", "How close is the release to the original?") + Summary(evaluation);
  if (!evaluation.at("pairs").empty()) body += Pairs(evaluation);
  body += Combinations(evaluation.at("combinations"));
  if (evaluation.contains("risk")) body += Risk(evaluation.at("risk"));
  body += Columns(evaluation) + MeansAndVariances(evaluation);
  return Page("PRIVATE: evaluation of a release", body);
}

}  // namespace twofold

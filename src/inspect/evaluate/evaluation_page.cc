#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/names.h"
#include "inspect/evaluate/evaluate.h"
#include "inspect/evaluate/link_panels.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/charts.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"

namespace twofold {
namespace {

constexpr size_t kValuesShown = 20;
constexpr size_t kPairsShown = 10;
constexpr size_t kColumnsRanked = 10;
// Up to this many columns, three heat maps fit side by side.
constexpr size_t kNarrowTable = 10;

Html Quiet(std::string_view text) { return Styled("p", "quiet", text); }

std::vector<Row> ToRows(const TextRows& text) {
  std::vector<Row> rows;
  for (const std::vector<std::string>& row : text) rows.emplace_back(row.begin(), row.end());
  return rows;
}

/// The first of `text` is the head, and the first `left` columns are names.
Html HeadedTable(const TextRows& text, size_t left) {
  std::vector<Row> rows = ToRows(text);
  const Row head = rows[0];
  rows.erase(rows.begin());
  return Table(std::string(left, 't') + std::string(head.size() - left, 'n'), head, rows);
}

Html FigureTable(const Json& figures) {
  std::vector<Row> rows;
  for (const auto& row : FigureRows(figures))
    rows.push_back({row[0] + Styled("div", "quiet", row[4]), row[1], row[2], row[3]});
  return Table("tnnn", {"Mean", "Release", "Resampled", "Shuffled"}, rows);
}

Html Summary(const Json& evaluation, std::string_view subject) {
  Html html = Element("p", Label(subject));
  if (evaluation.contains("released_rows")) {
    html += Quiet(fmt::format("{} and {} in the release; {} in the original.",
                              Counted(evaluation["released_rows"], "row"),
                              Counted(evaluation.at("columns").size(), "column"),
                              Counted(evaluation.at("original_rows"), "row")));
  }
  html += Styled("div", "conclusion", Statement(evaluation.at("conclusion").get<std::string>()));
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

Html WorstColumns(const Json& evaluation) {
  const TextRows text = WorstColumnRows(evaluation, kColumnsRanked);
  std::vector<Row> rows;
  for (const std::vector<std::string>& cells : std::span(text).subspan(1)) {
    Row& row = rows.emplace_back(Row{Label(cells[0]), cells[1]});
    for (size_t c = 2; c < cells.size(); c += 2)
      row.push_back(cells[c] + Styled("div", "quiet", cells[c + 1]));
  }
  Row head = {"Column", "Verdict", "Error in shares", "Error in numbers"};
  head.resize(rows[0].size());
  return Section(
      "The worst columns",
      Quiet(fmt::format("Below each error is that of a second sample. {}", kJudgementNotice)) +
          Table("ttnn", head, rows));
}

Html Links(const Json& evaluation) {
  Html html;
  for (const auto& [title, rows] : LinkPanels(evaluation))
    html += (title.empty() ? Html() : Element("h2", Label(title))) +
            Element("figure", HeadedTable(rows, 1));
  return html;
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
  if (evaluation.contains("pair_counts") &&
      evaluation["pair_counts"].at("total") != evaluation.at("pairs").size())
    return table;
  return Section("The error of every pair of columns",
                 Quiet("In percent; darker is worse. A square belongs to the name above it and the "
                       "name to its right.") +
                     HeatMaps(evaluation)) +
         table;
}

Html Combinations(const Json& combinations) {
  if (combinations.empty()) return {};
  Html html = Quiet(kCombinationNotice);
  for (const Json& combination : combinations) {
    html += Element("p", Label(DescribeCombination(combination))) +
            Listing(combination.at("rule").get<std::string>());
  }
  return Section("Combinations that the original lacks", html);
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
      if (column.at("role") == "keep")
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

/// A card for each column of numbers.
Html Numbers(const Json& evaluation) {
  Html cards;
  for (const Json& column : evaluation.at("columns")) {
    if (!column.contains("quantile_error")) continue;
    const Json& before = column.at("original");
    const Json& after = column.at("released");
    std::vector<Row> rows;
    const auto add = [&](const std::string& label, const std::string& path) {
      const Json::json_pointer at(path);
      if (before.contains(at) && after.contains(at))
        rows.push_back({label, Rounded(before[at]), Rounded(after[at])});
    };
    add("Mean", "/numbers/mean");
    add("Variance", "/numbers/variance");
    add("Weighted mean", "/weighted_numbers/mean");
    add("Weighted variance", "/weighted_numbers/variance");
    for (const double share : kQuantiles) {
      add(share == 0.5 ? "Median" : fmt::format("{:.0f}th percentile", 100 * share),
          fmt::format("/quantiles/{}", share));
    }
    cards += Element("article", Element("h3", Label(column.at("name").get<std::string>())) +
                                    Table("tnn", {"", "Original", "Release"}, rows));
  }
  return cards.markup().empty() ? Html()
                                : Section("Means and quantiles", Styled("div", "cards", cards));
}

Html MomentsOfCodes(const Json& evaluation) {
  std::vector<Row> rows;
  for (const Json& column : evaluation.at("columns")) {
    if (!column.contains("kl_normal")) continue;
    const auto both = [&](const char* key) {
      return Rounded(column.at("original").at(key)) +
             Element("div", Rounded(column.at("released").at(key)));
    };
    rows.push_back({Label(column.at("name").get<std::string>()), both("mean"), both("variance"),
                    Figure(column["kl_normal"])});
  }
  if (rows.empty()) return {};
  return Section("Means and variances of codes",
                 Quiet("Codes number a column's values or bins from 0, in the schema's order. The "
                       "original is above the release.") +
                     Table("tnnn", {"Column", "Mean", "Variance", "kl_normal"}, rows));
}

}  // namespace

std::string EvaluationPage(const Json& evaluation, std::string_view subject) {
  Html body =
      Element("h1", "How close is the release to the original?") + Summary(evaluation, subject);
  if (!evaluation.at("worst_columns").empty()) body += WorstColumns(evaluation);
  if (!evaluation.at("pairs").empty()) body += Pairs(evaluation);
  body += Links(evaluation) + Combinations(evaluation.value("combinations", Json::array()));
  if (evaluation.contains("risk")) body += Risk(evaluation.at("risk"));
  body += Numbers(evaluation) + Columns(evaluation) + MomentsOfCodes(evaluation);
  return BannerPage("PRIVATE: evaluation of a release",
                    Element("strong", "PRIVATE. ") + kPrivateNotice, body);
}

}  // namespace twofold

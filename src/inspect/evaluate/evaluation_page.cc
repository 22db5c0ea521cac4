#include <algorithm>

#include "base/json.h"
#include "base/names.h"
#include "inspect/evaluate/evaluate.h"
#include "inspect/evaluate/link_panels.h"
#include "inspect/evaluate/report_grades.h"
#include "inspect/evaluate/report_opening.h"
#include "inspect/evaluate/weight_effect.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/charts.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"
#include "twofold/version.h"

namespace twofold {
namespace {

constexpr size_t kValuesShown = 20;
constexpr size_t kRulesShown = 3;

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

Html Averages(const Json& evaluation) {
  Html html;
  for (const Json& paragraph : evaluation.at("verdict"))
    html += Statement(paragraph.get<std::string>());
  html += FigureTable(evaluation);
  html +=
      Quiet(fmt::format("The error of a column or pair is its total variation distance: the "
                        "share of rows that would have to change for it to match. {}",
                        kYardstickNotice));
  for (const Json& note : evaluation.at("notes"))
    html += Styled("p", "caution", note.get<std::string>());
  return Section("On average", html);
}

Html Weights(const Json& weighted) {
  std::vector<Row> rows;
  for (const Json& shift : weighted.at("shifts")) {
    const auto moved = [&](const char* side) {
      return Percent(shift.at(side).at("unweighted")) + " → " + Percent(shift[side].at("weighted"));
    };
    rows.push_back({Label(shift.at("column").get<std::string>()),
                    Label(shift.at("value").get<std::string>()), moved("original"),
                    moved("released")});
  }
  const Html shifts = Quiet("Each share without weights, and then with them.") +
                      Table("ttnn", {"Column", "Value", "Original", "Release"}, rows);
  return Section("The weights", Statement(DescribeWeightEffect(weighted)) +
                                    (rows.empty() ? Html() : shifts) +
                                    Element("p", WeightedTotals(weighted)) + FigureTable(weighted));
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

/// The commonest few, and the rest on request.
Html Combinations(const Json& combinations) {
  if (combinations.empty()) return {};
  Html html = Quiet(kCombinationNotice);
  Html rest;
  for (size_t i = 0; i < combinations.size(); ++i) {
    (i < kRulesShown ? html : rest) +=
        Element("p", Label(DescribeCombination(combinations[i]))) +
        Fold("Its rule, for a schema file", Listing(combinations[i].at("rule").get<std::string>()));
  }
  if (combinations.size() > kRulesShown)
    html += Fold(Counted(combinations.size() - kRulesShown, "rarer combination"), rest);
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
    const std::string errors = "Its shares are " + DescribeGrade(column);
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
  return Fold("Means and variances of codes",
              Quiet("Codes number a column's values or bins from 0, in the schema's order. The "
                    "original is above the release.") +
                  Table("tnnn", {"Column", "Mean", "Variance", "kl_normal"}, rows));
}

}  // namespace

std::string EvaluationPage(const Json& evaluation, std::string_view subject) {
  Html body = ReportOpening(evaluation, subject);
  if (evaluation.contains("risk")) body += Risk(evaluation["risk"]);
  body += ReportGrades(evaluation);
  if (evaluation.contains("weighted")) body += Weights(evaluation["weighted"]);
  body += Averages(evaluation) + Links(evaluation) +
          Combinations(evaluation.value("combinations", Json::array()));
  body += Numbers(evaluation) + Columns(evaluation) + MomentsOfCodes(evaluation);
  return Page({.title = "PRIVATE: evaluation of a release",
               .banner = Element("strong", "PRIVATE. ") + kPrivateNotice,
               .footer = fmt::format("Written by twofold {}.", Version())},
              body);
}

}  // namespace twofold

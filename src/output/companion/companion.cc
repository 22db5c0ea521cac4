#include "output/companion/companion.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "output/companion/advice.h"
#include "output/pages/charts.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

constexpr size_t kSharesShown = 50;
// An expected total variation distance.
constexpr double kRoughShares = 0.25;

/// An ε is never shown smaller than it is.
std::string EpsilonText(double epsilon) {
  return fmt::format("{}", std::ceil(epsilon * 1e3 - 1e-9) / 1e3);
}

/// `estimates` is empty if nobody was asked about the column.
Html SharesTable(const Json& column, const Shares& estimates) {
  const std::vector<double> shares = column.at("shares");
  const std::vector<size_t> shown = Heaviest(shares, kSharesShown);
  const auto interval = [&](size_t v) {
    if (estimates.size() != shares.size()) return Share::Interval{0, 1};
    // A share is pulled toward plausible values, sometimes out of its interval, which then grows.
    const auto [low, high] = estimates[v].Interval95();
    return Share::Interval{std::min(low, shares[v]), std::max(high, shares[v])};
  };
  double scale = 0;
  for (const size_t v : shown) scale = std::max({scale, shares[v], interval(v).high});

  std::vector<Row> rows;
  double left = 1;
  for (const size_t v : shown) {
    const Json& value = column.at("values").at(v);
    const auto [low, high] = interval(v);
    rows.push_back(
        {value.is_null() ? Element("i", "missing") : Label(value.get<std::string>()),
         IntervalBar(shares[v], low, high, scale), Percent(shares[v]),
         fmt::format("{:.1f}–{:.1f}%", std::floor(1000 * low) / 10, std::ceil(1000 * high) / 10)});
    left -= shares[v];
  }
  if (shown.size() < shares.size()) {
    rows.push_back(
        {Element("i", Counted(shares.size() - shown.size(), "rarer value") + ", in the receipt"),
         "", Percent(std::max(left, 0.0)), ""});
  }
  return Table("tcnn", {"", "", "Share", "Interval"}, rows);
}

Html ShareCards(const Json& receipt, const Tally& tally) {
  const Plan& plan = *tally.plan;
  // The reports from which the receipt's shares were estimated.
  const std::vector<Shares> estimates = EstimateColumns(tally, Using::kFirstReports);
  Html cards;
  for (const Json& column : receipt.at("columns")) {
    if (!column.contains("shares")) continue;
    const std::string name = column.at("name");
    const std::optional<size_t> c = plan.schema.Find(name);
    std::string remark =
        fmt::format("ε = {} for this column alone.", EpsilonText(column.at("epsilon_alone")));
    if (column.at("expected_error").get<double>() > kRoughShares)
      remark += " Its shares are rough.";
    cards += Element("article", Element("h3", Label(name)) + Styled("p", "quiet", remark) +
                                    SharesTable(column, c ? estimates[*c] : Shares()));
  }
  Html opening;
  if (receipt.contains("unit")) {
    opening =
        Styled("p", "caution",
               "Each person counts once in these shares, with one of their rows picked at "
               "random. Counting all rows of the release gives more weight to people with many.");
  }
  return opening +
         Styled("p", "quiet",
                fmt::format("Estimates of the shares in the original, made from the {}, with 95% "
                            "intervals. About one in twenty misses the true share. More do where "
                            "only the largest "
                            "of many values are shown, because noise helps to choose them.",
                            plan.curated() ? "noisy counts" : "randomized answers")) +
         Styled("div", "cards", cards);
}

}  // namespace

std::string CompanionPage(const Json& receipt, const Tally& tally) {
  const Json& columns = receipt.at("columns");
  const auto protected_columns = std::count_if(
      columns.begin(), columns.end(), [](const Json& column) { return column.contains("shares"); });
  Html body = Element("h1", "About this release");
  body += Element("p",
                  "The protected values in this release were changed at random. Use it to learn "
                  "about the group, never about a person. This page holds public figures only.");
  body += Tiles({{"ε = " + EpsilonText(receipt.at("epsilon_per_person")), "per person"},
                 {receipt.at("trust"), "trusted"},
                 {Grouped(receipt.at("rows")), receipt.contains("unit") ? "people" : "rows"},
                 {Grouped(protected_columns), "protected columns"},
                 {receipt.at("method"), "method"}});
  body += Section("The guarantee", ExplainGuarantee(receipt));
  body += Section("How it was made", ExplainMethod(receipt));
  body += Section("How to analyse it", ExplainAnalysis(receipt));
  body += Section("Estimated shares", ShareCards(receipt, tally));
  body += Styled("p", "quiet", "Plan " + receipt.at("plan").get<std::string>() + ".");
  return Page("About this release", body);
}

}  // namespace twofold

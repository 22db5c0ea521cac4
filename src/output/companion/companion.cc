#include "output/companion/companion.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "output/companion/advice.h"
#include "output/companion/analysis.h"
#include "output/companion/grade_map.h"
#include "output/pages/charts.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/receipt.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

constexpr size_t kSharesShown = 50;

std::optional<int64_t> WholeEdge(const std::string& text) {
  int64_t number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? std::optional(number)
                                                              : std::nullopt;
}

/// "18 to 34" for the bin "[18, 35)". Any other text is left as it is.
std::string BinInWords(const std::string& value) {
  const size_t comma = value.find(", ");
  if (!value.starts_with('[') || !value.ends_with(')') || comma == std::string::npos) return value;
  const std::string low = value.substr(1, comma - 1);
  const std::string high = value.substr(comma + 2, value.size() - comma - 3);
  const auto first = WholeEdge(low);
  const auto end = WholeEdge(high);
  if (!first || !end || *first >= *end) {
    const bool number = high.find_first_of("-:", 1) == std::string::npos;
    return fmt::format("{} to {} {}", low, number ? "under" : "before", high);
  }
  const auto spelled = [](int64_t n) {
    return std::abs(n) < 10'000 ? std::to_string(n) : fmt::to_string(fmt::group_digits(n));
  };
  return *end == *first + 1 ? spelled(*first) : spelled(*first) + " to " + spelled(*end - 1);
}

/// In linked tables, a column of numbers that may be both missing and absent has no `bins`.
bool HasRanges(const Json& receipt, const Json& column) {
  if (column.contains("bins")) return !column.contains("bands");
  const Json& values = column.at("values");
  return receipt.contains("tables") && values.size() > 2 && values[values.size() - 2].is_null();
}

/// `estimates` is empty if nobody was asked about the column.
Html SharesTable(const Json& column, bool ranges, const Shares& estimates) {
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
        {value.is_null() ? Element("i", "missing")
                         : Label(ranges ? BinInWords(value) : value.get<std::string>()),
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

Html AboutColumn(const Json& receipt, const Json& column) {
  Html html;
  if (column.contains("label")) html += Element("p", Label(column["label"].get<std::string>()));
  Html remarks = GradesOfColumn(receipt, column);
  if (column.contains("since")) {
    const std::string type = column.at("type");
    remarks += " Its ranges are of the difference from " +
               Label(column["since"].get<std::string>()) +
               (type == "date"    ? ", in days."
                : type == "month" ? ", in months."
                : type == "time"  ? ", in minutes."
                                  : ".");
  }
  const double alone = column.at("epsilon_alone");
  if (alone > 0 && alone < 0.9 * receipt.at("epsilon_per_person").get<double>()) {
    remarks += fmt::format(" For this column alone, the factor of the guarantee is {}.",
                           OddsFactor(alone));
  }
  return html + Styled("p", "quiet", remarks);
}

/// Which table this is.
Html Heading(const Json& receipt, std::string_view file, std::string_view title) {
  Html html = Element("h1", Label(title));
  if (receipt.contains("description"))
    html += Element("p", Label(receipt["description"].get<std::string>()));
  html += Element("p",
                  "The protected values in " + (file.empty() ? Html("this release") : Label(file)) +
                      " were changed at random. Use it to learn about the group, never about a "
                      "person. This page holds public figures only.");
  std::vector<std::pair<std::string, std::string>> tiles = {
      {Grouped(receipt.at("rows")), HasSeveralRows(receipt) ? "people" : "rows"}};
  for (const auto& [key, caption] : {std::pair("columns", "protected columns are reliable"),
                                     std::pair("pairs", "pairs of columns are reliable")}) {
    const GradeCounts counts(receipt.at(key));
    if (counts.total() > 0)
      tiles.emplace_back(Grouped(counts.reliable) + " of " + Grouped(counts.total()), caption);
  }
  return html + Tiles(tiles);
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
    const Html table =
        SharesTable(column, HasRanges(receipt, column), c ? estimates[*c] : Shares());
    cards += Element("article", Element("h3", Label(name)) + AboutColumn(receipt, column) + table);
  }
  Html opening;
  if (HasSeveralRows(receipt)) {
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
                            "of many values are shown, because noise helps to choose them. A "
                            "number below its first range or above its last counts in that range.",
                            plan.curated() ? "noisy counts" : "randomized answers")) +
         Styled("div", "cards", cards);
}

}  // namespace

std::string CompanionPage(const Json& receipt, const Tally& tally, std::string_view file) {
  const std::string title =
      receipt.value("title", fmt::format("About {}", file.empty() ? "this release" : file));
  Html body = Heading(receipt, file, title);
  body += Section("What was measured", GradeMap(receipt));
  body += Section("How to analyse it", ExplainAnalysis(receipt));
  body += Section("How to get an interval", ExplainIntervals(receipt, file));
  body += Section("The guarantee", ExplainGuarantee(receipt));
  body += Section("How it was made", ExplainMethod(receipt));
  body += Section("Each column", ShareCards(receipt, tally));
  Html identity = "Plan " + Element("code", receipt.at("plan").get<std::string>()) + ".";
  if (receipt.contains("sha256"))
    identity +=
        " SHA-256 of the release: " + Element("code", receipt["sha256"].get<std::string>()) + ".";
  return Page(title, body + Styled("p", "quiet", identity));
}

}  // namespace twofold

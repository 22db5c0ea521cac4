#include "output/public_page/share_cards.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/json.h"
#include "output/pages/charts.h"
#include "output/pages/page.h"
#include "output/public_page/grade_map.h"
#include "output/public_page/weighted_intervals.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

constexpr size_t kSharesShown = 50;

/// The figures of one card, each indexed like the `values` of the receipt's column.
struct CardShares {
  /// The sentences that head `shares` and `beside`.
  std::string heading;
  std::string heading_beside;
  std::vector<double> shares;
  /// These two may be empty.
  std::vector<Share::Interval> intervals;
  std::vector<double> beside;
  /// The values that no row of a table can have, such as that of a person without a row there.
  std::vector<bool> absent;
};

/// The shares of `sums`, which is indexed like `counts`, in the order of a receipt's `values`.
std::vector<double> SharesByValue(const Json& values, const std::vector<double>& sums,
                                  const ValueCounts& counts, std::vector<bool>& absent) {
  std::map<std::string, size_t> codes;
  for (size_t code = 0; code < counts.labels.size(); ++code) codes[counts.labels[code]] = code;
  const double total = std::max(std::accumulate(sums.begin(), sums.end(), 0.0), 1e-300);
  std::vector<double> shares(values.size());
  for (size_t v = 0; v < values.size(); ++v) {
    const auto found = values[v].is_null() ? codes.end() : codes.find(values[v]);
    absent[v] = !values[v].is_null() && found == codes.end();
    if (!absent[v]) shares[v] = sums[values[v].is_null() ? codes.size() : found->second] / total;
  }
  return shares;
}

CardShares SharesOfCard(const Json& receipt, const Json& column, const Tally& tally,
                        const std::vector<Shares>& estimates, const TableCounts& table) {
  const std::string name = column.at("name");
  const Json& values = column.at("values");
  CardShares card{.heading = "estimate",
                  .shares = column.at("shares"),
                  .absent = std::vector<bool>(values.size())};
  const std::optional<size_t> c = tally.plan->schema.Find(name);
  const bool estimated = c && estimates[*c].size() == values.size();
  for (size_t v = 0; estimated && v < values.size(); ++v)
    card.intervals.push_back(estimates[*c][v].Interval95());
  // The ranges of a column with `since` are not those of its cells.
  const ValueCounts* counts = column.contains("since") ? nullptr : table.Find(name);
  if (counts == nullptr || !HasRestoredRows(receipt)) return card;

  const std::vector<double> measured = card.shares;
  card.heading = "share";
  card.shares = SharesByValue(values, counts->rows, *counts, card.absent);
  if (std::accumulate(counts->totals.begin(), counts->totals.end(), 0.0) > 0 &&
      counts->weight->name != name) {
    card.heading = "weighted";
    card.heading_beside = "unweighted";
    card.beside =
        std::exchange(card.shares, SharesByValue(values, counts->totals, *counts, card.absent));
    if (estimated) card.intervals = WeightedIntervals(tally, *c, estimates[*c], *counts->weight);
  }
  // The estimates are shares of all units, and the table's are of those that have a row.
  double with_row = 1;
  for (size_t v = 0; v < values.size(); ++v) with_row -= card.absent[v] ? measured[v] : 0;
  for (auto& [low, high] : card.intervals) {
    low = std::min(1.0, low / std::max(with_row, 1e-9));
    high = std::min(1.0, high / std::max(with_row, 1e-9));
  }
  // The table counts a large unit more often, so only the width of an interval carries over.
  const bool of_rows = c && tally.plan->schema.columns[*c].level == RecordLevel::kRow;
  for (size_t v = 0; of_rows && v < card.intervals.size(); ++v) {
    const double width = card.intervals[v].high - card.intervals[v].low;
    card.intervals[v] = {std::max(0.0, card.shares[v] - width / 2),
                         std::min(1.0, card.shares[v] + width / 2)};
  }
  return card;
}

/// For each value of a column that the receipt names as lost, the share that was measured.
std::map<Json, double> LostOf(const Json& receipt, const Json& column) {
  std::map<Json, double> lost;
  for (const Json& one : receipt.value("lost_values", Json::array())) {
    if (one.at("column") == column.at("name")) lost[one.at("value")] = one.at("measured");
  }
  return lost;
}

Html SharesTable(const PageWords& say, const Json& column, CardShares card) {
  const Json& values = column.at("values");
  const std::map<Json, double> lost = LostOf(say.receipt(), column);
  std::vector<double> weights = card.shares;
  double scale = std::ranges::max(card.shares);
  for (size_t v = 0; v < values.size(); ++v) {
    if (lost.contains(values[v])) weights[v] = 2;
    if (card.intervals.empty() || card.absent[v]) continue;
    // A released share is sometimes outside its interval, which then grows to hold it.
    auto& [low, high] = card.intervals[v];
    low = std::min(low, card.shares[v]);
    high = std::max(high, card.shares[v]);
    scale = std::max(scale, high);
  }

  std::vector<Row> rows;
  double left = 1;
  const std::vector<size_t> shown = Heaviest(weights, kSharesShown);
  for (const size_t v : shown) {
    if (card.absent[v]) continue;
    const double share = card.shares[v];
    Row& row = rows.emplace_back(Row{say.Value(column, values[v]), "", say.Share(share), "–"});
    if (const auto found = lost.find(values[v]); found != lost.end())
      row[0] += Element(
          "div", Element("strong", say("measured_at", {{"share", say.Share(found->second)}})));
    const auto [low, high] =
        card.intervals.empty() ? Share::Interval{share, share} : card.intervals[v];
    row[1] = IntervalBar(share, low, high, scale);
    if (!card.intervals.empty()) {
      row[3] = Element("bdi", {{"dir", "ltr"}},
                       say.language().Decimal(fmt::format("{:.1f}–", std::floor(1000 * low) / 10)) +
                           say.Share(std::ceil(1000 * high) / 1000));
    }
    if (!card.beside.empty()) row.emplace_back(say.Share(card.beside[v]));
    left -= share;
  }
  Row head = {say("value"), "", say(card.heading), say("interval")};
  if (!card.beside.empty()) head.push_back(say(card.heading_beside));
  if (shown.size() < values.size()) {
    const Html rarer = say("rarer", {{"count", say.Count(values.size() - shown.size())}});
    rows.push_back({Element("i", rarer), "", say.Share(std::max(left, 0.0))});
    rows.back().resize(head.size());
  }
  return Table("tcnnn", head, rows);
}

Html AboutColumn(const PageWords& say, const Json& column) {
  Html html;
  if (column.contains("label")) html += Element("p", LabelOf(column["label"]));
  Html remarks = GradesOfColumn(say, column);
  if (column.contains("since")) {
    const std::string type = column.value("type", "");
    const bool has_unit = type == "date" || type == "month" || type == "time";
    remarks +=
        " " + say(has_unit ? "since_" + type : "since", {{"column", LabelOf(column["since"])}});
  }
  const double alone = column.at("epsilon_alone");
  if (alone > 0 && alone < 0.9 * say.receipt().at("epsilon_per_person").get<double>())
    remarks += " " + say("alone", {{"factor", say.Factor(alone)}});
  return html + Styled("p", "quiet", remarks);
}

}  // namespace

Html ShareCards(const PageWords& say, const Tally& tally, const TableCounts& counts) {
  const Json& receipt = say.receipt();
  // The reports from which the receipt's shares were estimated.
  const std::vector<Shares> estimates = EstimateColumns(tally, Using::kFirstReports);
  Html cards;
  std::map<std::string, size_t> headings;
  for (const Json& column : receipt.at("columns")) {
    if (!column.contains("shares")) continue;
    CardShares card = SharesOfCard(receipt, column, tally, estimates, counts);
    ++headings[card.heading];
    cards +=
        Element("article", Element("h3", LabelOf(column.at("name"))) + AboutColumn(say, column) +
                               SharesTable(say, column, std::move(card)));
  }
  Html notes = HasRestoredRows(receipt) ? say("shares") : Html();
  if (headings.contains("weighted"))
    notes += " " + say("shares_weighted", {{"weight", say.List(say.ColumnsWith("weight", true))}});
  if (HasSeveralRows(receipt)) notes += " " + say("shares_of_rows");
  if (headings.contains("estimate")) notes += " " + say("shares_estimated");
  return Element("p", notes) + Styled("div", "cards", cards);
}

}  // namespace twofold

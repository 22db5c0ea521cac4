#include "output/public_page/guarantee.h"

#include <cmath>

#include "base/json.h"
#include "output/pages/page.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

/// A paragraph that lists the columns with this role, if there are any.
Html ColumnsWithRole(const PageWords& say, const char* role, const std::string& key,
                     size_t most = SIZE_MAX) {
  const std::vector<Html> names = say.ColumnsWith("role", role);
  return names.empty() ? Html() : Element("p", say(key, {{"columns", say.List(names, most)}}));
}

/// The most that a suspicion of this strength can become.
std::string Belief(const PageWords& say, double prior, double epsilon) {
  const double most = 1 / (1 + (1 - prior) / prior * std::exp(-epsilon));
  return most > 0.999
             ? say.Plain("near_certainty")
             : say.Plain("at_most", {{"number", say.Share(std::ceil(1000 * most) / 1000)}});
}

/// Says where a unit's rows were cut off. It starts with a space, unless it is empty.
Html Cuts(const PageWords& say) {
  const Json& receipt = say.receipt();
  Html html;
  if (receipt.contains("max_rows"))
    html += " " + say("cut", {{"unit", say.Unit()}, {"most", say.Count(receipt["max_rows"])}});
  for (const Json& table : receipt.value("tables", Json::array())) {
    if (!table.contains("max_rows")) continue;
    html += " " + say("cut_table", {{"table", LabelOf(table.at("name"))},
                                    {"most", say.Count(table["max_rows"])},
                                    {"parent", LabelOf(table.at("parent"))}});
  }
  return html;
}

Html WhatAUnitIs(const PageWords& say) {
  const Json& receipt = say.receipt();
  if (!HasSeveralRows(receipt)) return Element("p", say("one_row", {{"unit", say.Unit()}}));
  if (!receipt.contains("tables")) {
    return Element("p", say("several_rows", {{"unit", say.Unit()},
                                             {"least", say.Count(receipt.at("min_rows"))},
                                             {"most", say.Count(receipt.at("max_rows"))},
                                             {"key", Label(UnitKey(receipt))}}) +
                            " " + say("new_keys"));
  }
  std::vector<Row> rows;
  for (const Json& table : receipt["tables"]) {
    const std::string role = table.at("role");
    rows.push_back({LabelOf(table.at("name")),
                    role == "child"
                        ? say("table_child", {{"least", say.Count(table.at("min_rows"))},
                                              {"most", say.Count(table.at("max_rows"))},
                                              {"parent", LabelOf(table.at("parent"))}})
                        : say(role == "left-out" ? "table_left_out" : "table_" + role)});
  }
  const Html unit = LabelOf(receipt["tables"].at(0).at("name"));
  return Element("p", say("linked_rows", {{"table", unit}}) + " " + say("new_keys")) +
         Table("tt", {}, rows);
}

/// What makes the guarantee less than its ε says.
std::vector<Html> Cautions(const PageWords& say) {
  const Json& receipt = say.receipt();
  const double epsilon = receipt.at("epsilon_per_person");
  std::vector<Html> cautions;
  if (epsilon >= kWeakEpsilon) cautions.push_back(say("weak"));
  if (receipt.contains("ledger") && receipt["ledger"].at("epsilon_total") > epsilon) {
    cautions.push_back(say("ledger", {{"epsilon", say.Number(receipt["ledger"]["epsilon_total"])},
                                      {"delta", say.Number(receipt["ledger"].at("delta_total"))}}));
  }
  if (receipt.at("domains") == "read-from-data") cautions.push_back(say("read_from_data"));
  if (!receipt.at("shuffled").get<bool>()) cautions.push_back(say("in_order"));
  return cautions;
}

}  // namespace

bool RowsComeFromPeople(const Json& receipt) {
  return !receipt.contains("delta") || receipt.contains("epsilon_local");
}

Html StateGuarantee(const PageWords& say) {
  constexpr size_t kKeptNamed = 8;
  const Json& receipt = say.receipt();
  Html sentence = say("guarantee", {{"budget", Element("strong", say.Budget())},
                                    {"unit", say.Unit()},
                                    {"factor", say.Factor(receipt.at("epsilon_per_person"))}});
  if (receipt.contains("delta"))
    sentence += " " + say("delta", {{"delta", say.Number(receipt["delta"])}});
  Html html =
      Styled("div", "conclusion",
             Element("p", sentence + Cuts(say)) + ColumnsWithRole(say, "keep", "kept", kKeptNamed));
  for (const Html& caution : Cautions(say)) html += Styled("p", "caution", caution);
  return html;
}

std::string ExplainEpsilon(const PageWords& say, double epsilon) {
  return say.Plain("suspicion",
                   {{"low", Belief(say, 0.01, epsilon)}, {"high", Belief(say, 0.5, epsilon)}});
}

Html ExplainGuarantee(const PageWords& say) {
  const Json& receipt = say.receipt();
  const double epsilon = receipt.at("epsilon_per_person");
  Html html = Element(
      "p", say(receipt.contains("delta") ? "central" : "local", {{"budget", say.Budget()}}) + " " +
               say(RowsComeFromPeople(receipt) ? "own_rows" : "invented_rows"));
  html += Element("p", ExplainEpsilon(say, epsilon));
  if (receipt.contains("epsilon_shuffled")) {
    html += Element("p", say("shuffled", {{"epsilon", say.Number(receipt["epsilon_shuffled"])},
                                          {"delta", say.Number(receipt.at("delta_shuffled"))}}));
  }
  if (receipt.at("domains") == "discovered") html += Element("p", say("discovered"));
  return html + WhatAUnitIs(say) + ColumnsWithRole(say, "keep", "kept") +
         ColumnsWithRole(say, "derived", "derived") + ColumnsWithRole(say, "drop", "dropped") +
         Styled("p", "quiet", say("public"));
}

}  // namespace twofold

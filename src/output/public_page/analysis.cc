#include "output/public_page/analysis.h"

#include <algorithm>

#include "base/json.h"
#include "output/pages/page.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

constexpr size_t kNamesInAList = 6;

struct Advice {
  std::vector<Html> can;
  std::vector<Html> cannot;
};

void AdviseOnLostValues(const PageWords& say, Advice& advice) {
  const Json& columns = say.receipt().at("columns");
  std::vector<Html> values;
  for (const Json& lost : say.receipt().value("lost_values", Json::array())) {
    const auto column = std::find_if(columns.begin(), columns.end(), [&](const Json& one) {
      return one.at("name") == lost.at("column");
    });
    values.push_back(
        say("value_in", {{"value", Element("strong", say.Value(*column, lost.at("value")))},
                         {"column", LabelOf(lost["column"])}}));
  }
  if (!values.empty())
    advice.cannot.push_back(say("lost", {{"values", say.List(values, kNamesInAList)}}));
}

void AdviseOnColumns(const PageWords& say, Advice& advice) {
  if (!HasRestoredRows(say.receipt())) {
    advice.can.push_back(say("corrected"));
    advice.cannot.push_back(say("uncorrected"));
    return;
  }
  const size_t total = GradeCounts(say.receipt().at("columns")).total();
  const auto add = [&](std::string_view grade, const std::string& key, std::vector<Html>& list) {
    const std::vector<Html> names = say.ColumnsWith("grade", grade);
    if (names.empty()) return;
    const bool all = names.size() == total;
    list.push_back(
        say(key, {{"columns", all ? say("any_column") : say.List(names, kNamesInAList)}}));
  };
  add(kReliable, "columns_reliable", advice.can);
  add(kRoughGrade, "columns_rough", advice.can);
  add(kNotMeasured, "columns_not_measured", advice.cannot);
}

void AdviseOnPairs(const PageWords& say, Advice& advice) {
  const Json& pairs = say.receipt().at("pairs");
  const GradeCounts counts(pairs);
  if (counts.total() == 0) return;
  if (counts.not_measured == counts.total()) {
    advice.cannot.push_back(say("no_pairs"));
    return;
  }
  const auto add = [&](size_t count, std::string_view grade, const std::string& key,
                       std::vector<Html>& list) {
    if (count == 0) return;
    const auto first = std::find_if(pairs.begin(), pairs.end(), [&](const Json& pair) {
      return pair.at("grade") == Json(grade);
    });
    const Html example =
        LabelOf(first->at("columns")[0]) + " × " + LabelOf(first->at("columns")[1]);
    const Html those = count == 1 ? example
                       : count == counts.total()
                           ? say("any_pair")
                           : say("some_pairs", {{"count", say.Count(count)},
                                                {"total", say.Count(counts.total())},
                                                {"pair", example}});
    list.push_back(say(key, {{"pairs", those}}));
  };
  add(counts.reliable, kReliable, "pairs_reliable", advice.can);
  add(counts.rough, kRoughGrade, "pairs_rough", advice.can);
  add(counts.not_measured, kNotMeasured, "pairs_not_measured", advice.cannot);
}

}  // namespace

Html StateUses(const PageWords& say) {
  Advice advice;
  AdviseOnLostValues(say, advice);
  AdviseOnColumns(say, advice);
  AdviseOnPairs(say, advice);
  if (advice.can.empty()) advice.can.push_back(say("nothing"));
  advice.cannot.push_back(say("no_people"));
  return Styled(
      "div", "side",
      Section(say("can"), Bullets(advice.can)) + Section(say("cannot"), Bullets(advice.cannot)));
}

Html ExplainAnalysis(const PageWords& say, const PublishedFiles& files) {
  const Json& receipt = say.receipt();
  std::vector<Html> cautions = {say("no_standard_errors"), say("flattened")};
  if (HasSeveralRows(receipt)) cautions.push_back(say("no_histories"));
  const Json& columns = receipt.at("columns");
  const auto drawn = [](const Json& column) {
    return column.contains("bins") && !column.contains("bands");
  };
  if (std::any_of(columns.begin(), columns.end(), drawn)) cautions.push_back(say("only_ranges"));
  if (!HasRestoredRows(receipt)) return Bullets(cautions);
  const ExampleCode code = ExampleCodeFor(receipt, files);
  return Bullets(cautions) + Element("p", say("code")) + Element("h3", "Python") +
         Listing(code.python) + Element("h3", "R") + Listing(code.r) +
         Element("p", say("other_software")) + Listing(code.shell) +
         Styled("p", "quiet", say("interval_holds"));
}

}  // namespace twofold

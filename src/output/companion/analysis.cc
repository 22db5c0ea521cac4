#include "output/companion/analysis.h"

#include <algorithm>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "output/pages/page.h"
#include "privacy/mechanism/plan.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/interval.h"
#include "steps/receipt/receipt.h"

namespace twofold {
namespace {

struct Advice {
  std::vector<Html> should;
  std::vector<Html> should_not;
};

Html Bullets(std::string_view title, const std::vector<Html>& items) {
  Html list;
  for (const Html& item : items) list += Element("li", item);
  return Element("div", Element("h3", title) + Element("ul", list));
}

bool Restores(const Json& receipt) {
  const Method method = ParseMethod(receipt.at("method").get<std::string>());
  return Preset::Of(method).restore != Preset::Restore::kReport;
}

void AdviseOnColumns(const Json& receipt, Advice& advice) {
  if (!Restores(receipt)) {
    advice.should.emplace_back("Take shares from this page, which corrects for the noise.");
    advice.should.emplace_back("Correct any other table with the matrices in the receipt.");
    advice.should_not.emplace_back(
        "Do not count the file as it is: rare values are too common in it, and relations between "
        "columns too weak.");
    return;
  }
  const GradeCounts counts(receipt.at("columns"));
  const auto those = [&](std::string_view grade) {
    constexpr size_t kColumnsNamed = 8;
    std::vector<std::string> names;
    for (const Json& column : receipt["columns"]) {
      if (column.value("grade", "") == grade) names.push_back(column.at("name"));
    }
    return names.size() == counts.total() ? Html("any protected column")
                                          : Labels(names, kColumnsNamed);
  };
  if (counts.reliable > 0) advice.should.push_back("Count and plot " + those(kReliable) + ".");
  if (counts.rough > 0)
    advice.should.push_back("Read only the larger shares of " + those(kRoughGrade) + ".");
  if (counts.not_measured > 0)
    advice.should_not.push_back("Do not count " + those(kNotMeasured) + ": it is mostly noise.");
}

void AdviseOnPairs(const Json& receipt, Advice& advice) {
  const GradeCounts counts(receipt.at("pairs"));
  if (counts.total() == 0) return;
  if (counts.not_measured == counts.total()) {
    advice.should_not.emplace_back(
        "Do not study relations between columns: no pair was measured. A table of two columns or a "
        "regression shows the noise and the method, and little of the people.");
    return;
  }
  const auto those = [&](size_t count, std::string_view grade) -> Html {
    if (count == counts.total()) return "any pair of columns";
    const Json& pairs = receipt["pairs"];
    const auto first = std::find_if(pairs.begin(), pairs.end(), [&](const Json& pair) {
      return pair.at("grade") == Json(grade);
    });
    const std::vector<std::string> names = first->at("columns");
    Html example = Label(names[0]) + " by " + Label(names[1]);
    if (count == 1) return example;
    return fmt::format("the {} that are {}, such as ", Counted(count, "pair"), grade) + example;
  };
  if (counts.reliable > 0)
    advice.should.push_back("Use two-way tables of " + those(counts.reliable, kReliable) + ".");
  if (counts.rough > 0) {
    advice.should.push_back("Look only for the direction and rough size of a strong relation in " +
                            those(counts.rough, kRoughGrade) + ".");
  }
  if (counts.not_measured > 0) {
    advice.should_not.push_back("Do not conclude anything from " +
                                those(counts.not_measured, kNotMeasured) +
                                ", or from a model that rests on such a pair.");
  }
  advice.should_not.emplace_back(
      "Do not conclude that a weak relation is absent, or one among three or more columns. Those "
      "are flattened or lost.");
}

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '.' || c == '_' ||
           c == '-';
  };
  std::string word = text.starts_with('-') ? "./" : "";
  if (std::ranges::all_of(text, plain)) return word.append(text);
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return "'" + word + "'";
}

/// A statistic of this very table, in Python.
std::string ExampleStatistic(const Json& receipt) {
  for (const Json& column : receipt.at("columns")) {
    std::string name = column.at("name");
    if (!column.contains("shares") || name.starts_with("count(")) continue;
    std::string frame = "t";
    for (const Json& table : receipt.value("tables", Json::array())) {
      const std::string prefix = table.at("name").get<std::string>() + ".";
      if (frame != "t" || !name.starts_with(prefix)) continue;
      frame = fmt::format("t[{}]", Quoted(table["name"].get<std::string>()));
      name.erase(0, prefix.size());
    }
    const std::string type = column.value("type", "");
    const bool number = (type == "integer" || type == "decimal") && !column.contains("bands") &&
                        !column.contains("special");
    return fmt::format("{}[{}].{}", frame, Quoted(name),
                       number ? "mean()" : "value_counts(normalize=True)");
  }
  return "len(t)";
}

}  // namespace

Html ExplainAnalysis(const Json& receipt) {
  Advice advice;
  auto& [should, should_not] = advice;
  AdviseOnColumns(receipt, advice);
  AdviseOnPairs(receipt, advice);
  should.emplace_back("Give every figure an interval, and say that the data were perturbed.");
  should.emplace_back("Have an important finding checked against the original by its holder.");
  should_not.emplace_back(
      "Do not trust the standard errors or p-values that software computes from the file. They "
      "ignore the noise, and claim too much.");
  should_not.emplace_back(
      "Do not study small groups, read a row as facts about a person, or link it to other "
      "records.");
  if (HasSeveralRows(receipt)) {
    should_not.emplace_back(
        "Do not study sequences or changes among one person's rows. They are alike only as far as "
        "the model makes them so.");
  }
  const Json& columns = receipt.at("columns");
  const auto drawn = [](const Json& column) {
    return column.contains("bins") && !column.contains("bands");
  };
  if (std::any_of(columns.begin(), columns.end(), drawn)) {
    should_not.emplace_back(
        "Do not use numbers or dates more finely than their ranges, which are listed below. Only a "
        "value's range was measured, and the value in the file was drawn at random inside it. A "
        "mean can therefore be far off where a range is wide, and no interval shows that.");
  }
  return Styled("div", "side", Bullets("Do", should) + Bullets("Do not", should_not));
}

Html ExplainIntervals(const Json& receipt, std::string_view file) {
  if (!Restores(receipt)) {
    return Element("p", "Use the intervals below. This method has none for other statistics.");
  }
  return Element("p",
                 "Anybody can run the mechanism again on this release, from the table and its "
                 "receipt. That costs no privacy, and shows how far a statistic strays.") +
         Listing(fmt::format("twofold replicate {} -o replicates",
                             file.empty() ? "TABLE" : ShellWord(file))) +
         Element(
             "p",
             fmt::format(
                 "Compute your statistic on the table and on each of the {} replicates. Take the "
                 "root mean square of the differences from the table's value. The 95% interval is "
                 "the table's value ± {:.1f} times that. In Python:",
                 kDefaultReplicates,
                 IntervalReach(0, std::vector(kDefaultReplicates, 1.0), 0.95))) +
         Listing(fmt::format("copies = twofold.replicate(table, receipt)\n"
                             "twofold.interval(lambda t: {}, table, copies)",
                             ExampleStatistic(receipt))) +
         Styled("p", "quiet",
                "The interval is for the value in the original table. If its people are a sample, "
                "the usual error of sampling comes on top. It does not hold for a pair that is not "
                "measured.");
}

}  // namespace twofold

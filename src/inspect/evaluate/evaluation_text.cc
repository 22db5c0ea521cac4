#include <algorithm>

#include "base/json.h"
#include "inspect/evaluate/evaluate.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/plain_text.h"

namespace twofold {
namespace {

constexpr size_t kWorstShown = 3;
constexpr size_t kCombinationsShown = 5;

std::string Line(const std::vector<std::string>& figures, std::string_view first,
                 std::string_view last) {
  std::string line = fmt::format("  {:<10}{:>8}{:>11}{:>10}  {}", first, figures[0], figures[1],
                                 figures[2], Printable(last));
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

std::string FigureLines(const Json& figures) {
  std::string text;
  for (const std::vector<std::string>& row : FigureRows(figures)) {
    text += Line({row[1], row[2], row[3]}, row[0], row[4]);
  }
  return text;
}

std::string RiskText(const Json& risk) {
  std::string text = "\n" + Wrapped("Disclosure risk. " + RiskScenario(risk));
  const auto add = [&text](const std::vector<std::string>& row) {
    text += fmt::format("  {:<51}{:>11}{:>11}\n", row[0], row[1], row[2]);
  };
  add({"", "original", "release"});
  std::ranges::for_each(RiskRows(risk), add);
  return text + Wrapped(kRiskNotice);
}

std::string CombinationsText(const Json& combinations) {
  if (combinations.empty()) return "";
  std::string text = "\n" + Wrapped(kCombinationNotice);
  for (size_t i = 0; i < std::min(combinations.size(), kCombinationsShown); ++i) {
    text += fmt::format("\n{}{}", Wrapped(DescribeCombination(combinations[i])),
                        combinations[i].at("rule").get<std::string>());
  }
  if (combinations.size() <= kCombinationsShown) return text;
  return text + fmt::format("\nThe JSON and the page list {} more.\n",
                            combinations.size() - kCombinationsShown);
}

}  // namespace

std::string EvaluationText(const Json& evaluation) {
  std::string text = Wrapped(fmt::format("PRIVATE. {}", kPrivateNotice));
  for (const Json& paragraph : evaluation.at("verdict")) {
    text += "\n" + Wrapped(paragraph.get<std::string>());
  }
  text += "\n" + Line({"release", "resampled", "shuffled"}, "", "");
  text += FigureLines(evaluation);
  text += "Worst columns\n";
  for (const Json* column : Worst(evaluation.at("columns"), "tvd1", kWorstShown)) {
    text += Line(WithYardsticks(*column, "tvd1"), "tvd1", column->at("name").get<std::string>());
  }
  if (!evaluation.at("pairs").empty()) text += "Worst pairs\n";
  for (const Json* pair : Worst(evaluation.at("pairs"), "tvd2", kWorstShown)) {
    text += Line(WithYardsticks(*pair, "tvd2"), "tvd2", PairName(*pair));
  }
  if (evaluation.contains("weighted")) {
    const Json& weighted = evaluation.at("weighted");
    text += Wrapped(WeightedTotals(weighted)) + FigureLines(weighted);
  }
  text += "\n" + Wrapped(kYardstickNotice);
  text += CombinationsText(evaluation.at("combinations"));
  if (evaluation.contains("risk")) text += RiskText(evaluation.at("risk"));
  for (const Json& note : evaluation.at("notes")) text += "\n" + Wrapped(note.get<std::string>());
  return text;
}

}  // namespace twofold

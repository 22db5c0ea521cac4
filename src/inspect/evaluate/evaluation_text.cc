#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "inspect/evaluate/changed_values.h"
#include "inspect/evaluate/evaluate.h"
#include "inspect/evaluate/link_panels.h"
#include "inspect/evaluate/weight_effect.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/plain_text.h"

namespace twofold {
namespace {

constexpr size_t kWorstShown = 3;
constexpr size_t kCombinationsShown = 3;

std::string Line(const std::vector<std::string>& figures, std::string_view first,
                 std::string_view last) {
  std::string line = fmt::format("  {:<10}{:>8}{:>11}{:>10}  {}", first, figures[0], figures[1],
                                 figures[2], Printable(last));
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

std::string Indented(TextRows rows, size_t left) {
  for (std::vector<std::string>& row : rows) row[0] = "  " + Printable(row[0]);
  return Aligned(rows, left);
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

/// The answer, its causes, and what would help.
std::string OpeningText(const Json& evaluation) {
  constexpr size_t kChangesShown = 8;
  std::string text = "\n" + Wrapped(evaluation.at("fitness").get<std::string>());
  if (const std::string unlisted = DescribeUnlisted(evaluation); !unlisted.empty())
    text += "\n" + Wrapped(unlisted);
  const Json& changed = evaluation.at("changed_values");
  if (!changed.empty()) text += "\nValues that were lost, halved or doubled\n";
  for (size_t i = 0; i < std::min(changed.size(), kChangesShown); ++i)
    text += fmt::format("  {}\n", Printable(DescribeChange(changed[i])));
  if (changed.size() > kChangesShown)
    text += fmt::format("  The JSON and the page list {} more.\n", changed.size() - kChangesShown);
  if (const std::string stated = evaluation.value("receipt_lost_values", ""); !stated.empty())
    text += "\n" + Wrapped("The receipt says: " + stated);
  if (const std::string kind = DescribeTooKind(evaluation); !kind.empty())
    text += "\n" + Wrapped(kind);
  if (!evaluation.at("remedies").empty()) text += "\nThe worst, and what would help\n";
  for (const Json& one : evaluation["remedies"])
    text +=
        Wrapped(fmt::format("- {} {}", DescribeFault(one), one.at("remedy").get<std::string>()));
  return text;
}

}  // namespace

std::string EvaluationText(const Json& evaluation, std::string_view subject) {
  std::string text = Wrapped(fmt::format("PRIVATE. {}", kPrivateNotice));
  if (const Json& danger = evaluation.at("danger"); !danger.is_null())
    text += "\n" + Wrapped(danger.get<std::string>()) + "\n";
  text += Wrapped(subject) + OpeningText(evaluation);
  for (const Json& paragraph : evaluation.at("verdict")) {
    text += "\n" + Wrapped(paragraph.get<std::string>());
  }
  text += "\n" + Line({"release", "resampled", "shuffled"}, "", "");
  text += FigureLines(evaluation);
  text += "Worst columns\n" + Indented(WorstColumnRows(evaluation, kWorstShown), 2);
  if (!evaluation.at("pairs").empty()) text += "Worst pairs\n";
  for (const Json* pair : Worst(evaluation.at("pairs"), "tvd2", kWorstShown)) {
    text += Line(WithYardsticks(*pair, "tvd2"), "tvd2", PairName(*pair));
  }
  if (evaluation.contains("weighted")) {
    const Json& weighted = evaluation.at("weighted");
    text += Wrapped(WeightedTotals(weighted)) + FigureLines(weighted) +
            Wrapped(DescribeWeightEffect(weighted));
  }
  for (const auto& [title, rows] : LinkPanels(evaluation)) {
    text += (title.empty() ? "" : fmt::format("\n{}\n", Printable(title))) + Indented(rows, 1);
  }
  text += "\n" + Wrapped(fmt::format("{} Reliable: {} {}", kYardstickNotice, kGradeMeanings[0],
                                     kNumbersNotice));
  if (evaluation.contains("risk")) text += RiskText(evaluation.at("risk"));
  text += CombinationsText(evaluation.value("combinations", Json::array()));
  for (const Json& note : evaluation.at("notes")) text += "\n" + Wrapped(note.get<std::string>());
  return text;
}

}  // namespace twofold

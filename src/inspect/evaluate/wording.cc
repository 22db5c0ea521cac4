#include "inspect/evaluate/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "inspect/evaluate/remedies.h"
#include "inspect/evaluate/true_grades.h"
#include "output/pages/numbers.h"
#include "steps/receipt/grade_scale.h"

namespace twofold {
namespace {

constexpr std::array<std::array<const char*, 2>, 6> kFigures = {{
    {"tvd1", "total variation distance of a column"},
    {"tvd2", "of a pair of columns"},
    {"tvd3", "of a triple of columns"},
    {"kl", "KL divergence of a column, in nats"},
    {"kl_normal", "the same, from mean and variance"},
    {"unchanged", "protected cells equal, row by row"},
}};

std::string Whole(const Json& value) { return Grouped(value.get<uint64_t>()); }
std::string Share(const Json& value) { return Percent(value.get<double>()); }
std::string Points(const Json& value) {
  return fmt::format("{:+.1f} pts", 100 * value.get<double>());
}

struct Measure {
  const char* path;
  std::string (*format)(const Json&);
  const char* label;
};

constexpr std::array<Measure, 11> kMeasures = {{
    {"/k_anonymity", Whole, "k-anonymity: rows in the smallest class"},
    {"/below_five", Whole, "Rows in classes of fewer than 5"},
    {"/uniques", Whole, "Sample uniques: rows alone in their class"},
    {"/matches/correct", Whole, "The original's uniques matched to their own row"},
    {"/matches/wrong", Whole, "The original's uniques matched to another's row"},
    {"/l_diversity", Whole, "l-diversity: fewest sensitive values in a class"},
    {"/homogeneous", Whole, "Rows in classes with one sensitive value"},
    {"/t_closeness", Figure, "t-closeness: farthest class from the whole table"},
    {"/guesses/own_row", Share, "Sensitive value guessed from the person's own row"},
    {"/guesses/other_rows", Share, "Sensitive value guessed from the other rows"},
    {"/guesses/advantage", Points, "The attacker's advantage from the own row"},
}};

}  // namespace

std::string ListOf(std::vector<std::string> items, size_t most) {
  if (items.size() > most + 1) {
    items[most] = fmt::format("{} more", Grouped(items.size() - most));
    items.resize(most + 1);
  }
  const std::string last = items.back();
  items.pop_back();
  return items.empty() ? last : fmt::format("{} and {}", fmt::join(items, ", "), last);
}

std::string DescribeFault(const Json& remedy) {
  const std::string grade = remedy.at("grade");
  const Json& fault = remedy.at("fault");
  if (fault == "numbers")
    return fmt::format("The numbers of {} are {}, within its bins.", QuotedName(remedy), grade);
  if (fault == "values")
    return fmt::format("{} is {}, since it lost or halved values.", QuotedName(remedy), grade);
  if (fault == "relation")
    return fmt::format("{} is {}, since it lost its relation.", QuotedName(remedy), grade);
  return fmt::format("{} is {}, with an error of {}.", QuotedName(remedy), grade,
                     Percent(remedy.at("error")));
}

std::string DescribeTooKind(const Json& evaluation) {
  constexpr size_t kNamed = 2;
  std::vector<std::string> items;
  for (const Json& one : evaluation.at("too_kind")) {
    items.push_back(fmt::format("{} ({} there, {} in truth)", QuotedName(one),
                                one.at("public_grade").get<std::string>(),
                                one.at("grade").get<std::string>()));
  }
  if (items.empty()) return "";
  return fmt::format("The public page is too kind. The original shows that it overrates {}.",
                     ListOf(items, kNamed));
}

std::string DescribeUnlisted(const Json& evaluation) {
  std::vector<std::string> names;
  for (const Json& column : evaluation.at("columns")) {
    if (column.contains("unlisted")) names.push_back(QuotedName(column));
  }
  if (names.empty()) return "";
  return fmt::format(
      "Give the release's schema for a fair comparison of {}. The original has values there that "
      "the receipt does not list, as it lists none that were merged.",
      ListOf(names, 3));
}

std::string Figure(const Json& value) {
  return value.is_null() ? "-" : fmt::format("{:.4f}", value.get<double>());
}

std::vector<std::string> WithYardsticks(const Json& entry, const char* key) {
  return {Figure(entry.at(key)), Figure(entry.at("resampled").at(key)),
          Figure(entry.at("shuffled").at(key))};
}

TextRows FigureRows(const Json& evaluation) {
  TextRows rows;
  for (const auto& [key, meaning] : kFigures) {
    if (!evaluation.contains(key)) continue;
    const std::vector<std::string> cells = WithYardsticks(evaluation, key);
    rows.push_back({key, cells[0], cells[1], cells[2], meaning});
  }
  return rows;
}

std::string WeightedTotals(const Json& weighted) {
  return fmt::format("Weighted by {}, which adds up to {} in the release and {} in the original.",
                     weighted.at("column").get<std::string>(),
                     Rounded(weighted.at("released_total")),
                     Rounded(weighted.at("original_total")));
}

std::vector<const Json*> Worst(const Json& list, const char* key, size_t count) {
  std::vector<const Json*> entries;
  for (const Json& entry : list) {
    if (entry.contains(key)) entries.push_back(&entry);
  }
  std::ranges::sort(entries, [key](const Json* a, const Json* b) {
    return std::pair(b->at(key).get<double>(), a) < std::pair(a->at(key).get<double>(), b);
  });
  entries.resize(std::min(count, entries.size()));
  return entries;
}

TextRows WorstColumnRows(const Json& evaluation, size_t count) {
  TextRows rows = {{"column", "grade", "tvd1", "resampled", "numbers", "resampled"}};
  bool numbers = false;
  for (const Json* worst : WorstGraded(evaluation.at("columns"))) {
    if (rows.size() > count) break;
    const Json& column = *worst;
    const Json& resampled = column.at("resampled");
    numbers |= column.contains("quantile_error");
    rows.push_back({Printable(column.at("name").get<std::string>()),
                    std::string(kGrades.at(WorstRank(column))), Figure(GradedError(column)),
                    Figure(resampled.at("tvd1")), Figure(column.value("quantile_error", Json())),
                    Figure(resampled.value("quantile_error", Json()))});
  }
  for (auto& row : rows) row.resize(numbers ? 6 : 4);
  return rows;
}

std::string PairName(const Json& pair) {
  return fmt::to_string(fmt::join(pair.at("columns").get<std::vector<std::string>>(), " × "));
}

std::string DescribeCombination(const Json& combination) {
  const auto side = [&](size_t i) {
    return fmt::format(
        "{} is {}", combination.at("columns").at(i).get<std::string>(),
        fmt::join(combination.at("values").at(i).get<std::vector<std::string>>(), " or "));
  };
  return fmt::format("In {}, {} and {}.", Counted(combination.at("rows"), "released row"), side(0),
                     side(1));
}

std::string RiskScenario(const Json& risk) {
  std::string text = fmt::format("A class is the rows that agree in {}.",
                                 fmt::join(risk.at("quasi").get<std::vector<std::string>>(), ", "));
  if (!risk.at("sensitive").is_null()) {
    text += fmt::format(" The sensitive column is {}.", risk.at("sensitive").get<std::string>());
  }
  return text;
}

TextRows RiskRows(const Json& risk) {
  TextRows rows;
  for (const Measure& measure : kMeasures) {
    const Json::json_pointer path(measure.path);
    if (!risk.at("original").contains(path)) continue;
    const Json& released = risk.at("released");
    rows.push_back({measure.label, measure.format(risk.at("original").at(path)),
                    released.contains(path) ? measure.format(released.at(path)) : "-"});
  }
  return rows;
}

}  // namespace twofold

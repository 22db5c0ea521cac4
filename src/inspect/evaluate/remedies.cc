#include "inspect/evaluate/remedies.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "inspect/evaluate/true_grades.h"
#include "inspect/evaluate/wording.h"
#include "steps/receipt/grade_scale.h"

namespace twofold {
namespace {

constexpr size_t kMostRemedies = 3;
/// Every value gets the same noise, so one with less than this share is mostly noise first.
constexpr double kRareShare = 0.02;
/// A column with more values than this is worth merging for the sake of its pairs.
constexpr size_t kFewValues = 8;

size_t ValueCount(const Json& column) {
  return column.contains("values") ? column["values"].size() : 0;
}

/// The values of a column that are rare or have `shrunk`, the most misplaced first.
std::vector<std::string> RareValues(const Json& column, const std::set<Json>& shrunk) {
  std::vector<std::pair<double, std::string>> rare;
  for (size_t v = 0; v < ValueCount(column); ++v) {
    const double share = column.at("original").at("shares")[v];
    const double error = std::abs(column.at("released").at("shares")[v].get<double>() - share);
    if ((share < kRareShare && error > 0) || shrunk.contains(column["values"][v]))
      rare.emplace_back(-error, column["values"][v]);
  }
  std::ranges::sort(rare);
  std::vector<std::string> names;
  names.reserve(rare.size());
  for (const auto& one : rare) names.push_back(Quoted(one.second));
  return names;
}

std::string MoreBudget(bool local) {
  return local ? "spend more ε, or trust a curator" : "spend more ε";
}

std::string ForColumn(const Json& column, const std::set<Json>& shrunk, bool local) {
  if (column.at("grade") == Json(kReliable)) {
    return "Give it narrower bins where "
           "most of its numbers lie, and list any heaped number as special.";
  }
  const bool useless = column["grade"] == Json(kNotMeasured);
  if (!column.contains("values")) return "It has too many values to be measured. Drop this column.";
  const std::string otherwise =
      useless ? fmt::format("drop this column, or {}", MoreBudget(local)) : MoreBudget(local);
  const std::vector<std::string> rare = RareValues(column, shrunk);
  if (!rare.empty() && ValueCount(column) > 2) {
    return fmt::format("Merge {} into {}, or {}.", ListOf(rare, 3),
                       rare.size() > 1 ? "fewer values" : "another value", otherwise);
  }
  if (ValueCount(column) > kFewValues)
    return fmt::format("Merge its {} values into fewer, or {}.", ValueCount(column), otherwise);
  return useless ? fmt::format("Drop this column, or {}.", MoreBudget(local))
                 : fmt::format("Drop the columns that you do not need, or {}.", MoreBudget(local));
}

std::string ForPair(const Json& first, const Json& second, bool local) {
  const Json& wider = ValueCount(first) >= ValueCount(second) ? first : second;
  const std::string merge = ValueCount(wider) > kFewValues
                                ? fmt::format("merge the {} values of {} into fewer, ",
                                              ValueCount(wider), QuotedName(wider))
                                : "";
  if (local) {
    return fmt::format("Trust a curator and focus on this pair, {}or spend more ε.", merge);
  }
  return fmt::format(
      "List this pair among the tables that matter most (in a schema file, focus = [[{}, {}]]), "
      "{}or spend more ε.",
      QuotedName(first), QuotedName(second), merge);
}

/// Why a column or a pair is not reliable.
const char* FaultOf(const Json& graded) {
  if (graded.at("grade") == Json(kReliable)) return "numbers";
  if (GradedError(graded) > kReliableError) return "error";
  return graded.contains("name") ? "values" : "relation";
}

}  // namespace

std::vector<const Json*> WorstGraded(const Json& list) {
  struct Ranked {
    /// Whether it is unfit, and its error, which counts double if it is not measured.
    std::pair<bool, double> badness;
    const Json* entry;
  };
  std::vector<Ranked> ranked;
  for (const Json& entry : list) {
    if (!entry.contains("grade")) continue;
    const size_t rank = WorstRank(entry);
    ranked.push_back({{rank > 0, GradedError(entry) * (rank > 1 ? 2 : 1)}, &entry});
  }
  std::ranges::stable_sort(ranked, std::greater(), &Ranked::badness);
  std::vector<const Json*> entries(ranked.size());
  std::ranges::transform(ranked, entries.begin(), &Ranked::entry);
  return entries;
}

Json Remedies(const Json& evaluation, const Json* receipt) {
  const bool local = receipt != nullptr && !receipt->contains("delta");
  std::map<std::string, const Json*> columns;
  for (const Json& column : evaluation.at("columns")) columns[column.at("name")] = &column;
  std::map<Json, std::set<Json>> shrunk;
  for (const Json& changed : evaluation.at("changed_values")) {
    if (changed.at("change") != "doubled") shrunk[changed.at("column")].insert(changed.at("value"));
  }
  // A derived column is mended through its source, which is graded too.
  std::set<Json> derived;
  for (const Json& column :
       receipt != nullptr ? receipt->value("columns", Json::array()) : Json::array()) {
    if (column.value("role", "") == "derived") derived.insert(column.at("name"));
  }
  const auto is_derived = [&](const Json* one) {
    const Json names = one->value("columns", Json::array({one->value("name", "")}));
    return derived.contains(names.front()) || derived.contains(names.back());
  };
  Json remedies = Json::array();
  for (const char* key : {"columns", "pairs"}) {
    std::vector<const Json*> worst = WorstGraded(evaluation.at(key));
    std::erase_if(worst, is_derived);
    worst.resize(std::min(worst.size(), kMostRemedies));
    for (const Json* one : worst) {
      if (WorstRank(*one) == 0) break;
      const bool single = one->contains("name");
      const Json names = single ? Json::array({one->at("name")}) : one->at("columns");
      remedies.push_back(
          {{"columns", names},
           {"grade", kGrades.at(WorstRank(*one))},
           {"fault", FaultOf(*one)},
           {"error", GradedError(*one)},
           {"remedy", single ? ForColumn(*one, shrunk[names[0]], local)
                             : ForPair(*columns.at(names[0]), *columns.at(names[1]), local)}});
    }
  }
  return remedies;
}

}  // namespace twofold

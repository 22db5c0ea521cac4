#include "inspect/evaluate/true_grades.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "inspect/evaluate/verdict.h"
#include "steps/receipt/grade_scale.h"

namespace twofold {
namespace {

/// The names of a column or a pair, in one order.
std::vector<std::string> SortedNames(const Json& graded) {
  if (graded.contains("name")) return {graded["name"].get<std::string>()};
  std::vector<std::string> names = graded.at("columns");
  std::ranges::sort(names);
  return names;
}

void GradeColumn(bool lost_a_value, Json& column) {
  const size_t values = column.contains("values") ? column["values"].size() : SIZE_MAX;
  const size_t rank = GradeRank(GradeOfError(GradedError(column), values));
  column["grade"] = kGrades.at(std::max<size_t>(rank, lost_a_value ? 1 : 0));
  if (const std::optional<Errors> errors = NumberErrorsOf(column)) {
    const Level level = JudgeNumbers(*errors).level;
    column["numbers_grade"] = level == Level::kFar     ? kNotMeasured
                              : level == Level::kRough ? kRoughGrade
                                                       : kReliable;
  }
}

/// `of_columns` is the larger error of its two columns, which says nothing of their relation.
void GradePair(double of_columns, Json& pair) {
  Errors errors = ErrorsOf(pair, "tvd2").value_or(Errors());
  size_t rank = GradeRank(GradeOfError(errors.released, SIZE_MAX));
  if (LostItsRelation(errors)) rank = std::max<size_t>(rank, 1);
  errors.released -= of_columns;
  pair["grade"] = LostItsRelation(errors) ? kNotMeasured : kGrades.at(rank);
}

void CompareWithReceipt(const Json& receipt, Json& evaluation) {
  std::vector<Json> too_kind;
  // The original may spell values of these as a `merge` does, which only the schema has.
  std::set<std::string> unlisted;
  for (const Json& column : evaluation.at("columns")) {
    if (column.contains("unlisted")) unlisted.insert(column.at("name").get<std::string>());
  }
  const auto is_unlisted = [&](const std::string& name) { return unlisted.contains(name); };
  for (const char* key : {"columns", "pairs"}) {
    if (!receipt.contains(key)) continue;
    std::map<std::vector<std::string>, std::string> stated;
    for (const Json& one : receipt[key]) {
      if (one.contains("grade")) stated[SortedNames(one)] = one["grade"];
    }
    for (Json& one : evaluation.at(key)) {
      const auto found = stated.find(SortedNames(one));
      if (!one.contains("grade") || found == stated.end()) continue;
      one["public_grade"] = found->second;
      if (std::ranges::any_of(found->first, is_unlisted)) continue;
      if (GradeRank(found->second) >= GradeRank(one["grade"].get<std::string>())) continue;
      too_kind.push_back(
          {{"columns", one.contains("name") ? Json::array({one["name"]}) : one["columns"]},
           {"public_grade", found->second},
           {"grade", one["grade"]},
           {"error", GradedError(one)}});
    }
  }
  std::ranges::stable_sort(too_kind, {}, [](const Json& one) {
    return std::pair(GradeRank(one["public_grade"].get<std::string>()),
                     -one["error"].get<double>());
  });
  evaluation["too_kind"] = too_kind;
}

}  // namespace

void AddTrueGrades(const Json* receipt, Json& evaluation) {
  std::set<std::string> shrunk;
  for (const Json& changed : evaluation.at("changed_values")) {
    if (changed.at("change") != "doubled") shrunk.insert(changed.at("column"));
  }
  std::map<std::string, double> errors;
  for (Json& column : evaluation.at("columns")) {
    if (!ErrorsOf(column, "tvd1")) continue;
    GradeColumn(shrunk.contains(column.at("name")), column);
    errors[column["name"]] = column["tvd1"];
  }
  for (Json& pair : evaluation.at("pairs"))
    GradePair(std::max(errors[pair.at("columns")[0]], errors[pair["columns"][1]]), pair);
  evaluation["too_kind"] = nullptr;
  if (receipt != nullptr) CompareWithReceipt(*receipt, evaluation);
}

double GradedError(const Json& graded) {
  if (!graded.contains("name")) return graded.at("tvd2");
  return std::max(graded.at("tvd1").get<double>(), graded.value("tvd1_by_person", 0.0));
}

size_t WorstRank(const Json& graded) {
  const std::string grade = graded.at("grade");
  return std::max(GradeRank(grade), GradeRank(graded.value("numbers_grade", grade)));
}

std::string QuotedName(const Json& graded) {
  if (graded.contains("name")) return Quoted(graded["name"].get<std::string>());
  std::string names;
  for (const Json& name : graded.at("columns"))
    names += (names.empty() ? "" : " × ") + Quoted(name.get<std::string>());
  return names;
}

}  // namespace twofold

#include "steps/fit/model_io.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "steps/plan/plan_io.h"

namespace twofold {
namespace {

constexpr double kLargestWeight = 1e9;

[[noreturn]] void FailDamaged(const std::string& source) {
  FailInput("{}: this model is damaged: its numbers do not fit its plan.", source);
}

std::vector<double> ReadNumbers(const Json& json, size_t count, double least, double most,
                                const std::string& source) {
  auto numbers = json.get<std::vector<double>>();
  const auto in_range = [&](double number) { return number >= least && number <= most; };
  if (numbers.size() != count || !std::ranges::all_of(numbers, in_range)) FailDamaged(source);
  return numbers;
}

}  // namespace

Json ModelToJson(const Model& model) {
  Json json = StartStored("model", model.plan->format());
  json["rows"] = model.rows;
  json["plan"] = PublishedPlanToJson(*model.plan);
  json["class_shares"] = model.class_shares;
  for (size_t c = 0; c < model.columns.size(); ++c) {
    const ColumnModel& column = model.columns[c];
    json["columns"].push_back({{"name", model.plan->schema.columns[c].name},
                               {"shares", column.shares},
                               {"standard_errors", column.standard_errors},
                               {"by_class", column.by_class},
                               {"weights", column.weights}});
  }
  return json;
}

Model ModelFromJson(const Json& json, const std::string& source) {
  return ReadStored(json, "model", source, [&] {
    const size_t classes = json.at("class_shares").size();
    Model model{.plan = std::make_shared<const Plan>(
                    PlanFromJson(json.at("plan"), source, Claims::kPublished)),
                .rows = WholeNumber(json.at("rows"), INT64_MAX),
                .class_shares = ReadNumbers(json["class_shares"], classes, 1e-300, 1, source)};
    const std::vector<Column>& columns = model.plan->schema.columns;
    const size_t most = model.plan->preset().mixture() ? kMaxClasses : 1;
    if (classes == 0 || classes > most || json.at("columns").size() != columns.size())
      FailDamaged(source);
    for (size_t c = 0; c < columns.size(); ++c) {
      const Json& item = json["columns"].at(c);
      const size_t size = columns[c].coded() ? columns[c].size() : 0;
      model.columns.push_back(
          {ReadNumbers(item.at("shares"), size, 0, 1, source),
           ReadNumbers(item.at("standard_errors"), size, 0, HUGE_VAL, source),
           ReadNumbers(item.at("by_class"), size * classes, 0, 1, source),
           ReadNumbers(item.at("weights"), size, 1 / kLargestWeight, kLargestWeight, source)});
    }
    return model;
  });
}

}  // namespace twofold

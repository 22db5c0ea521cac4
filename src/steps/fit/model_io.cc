#include "steps/fit/model_io.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/json.h"
#include "steps/fit/regression_io.h"
#include "steps/plan/plan_io.h"
#include "steps/tally/strategy_io.h"

namespace twofold {
namespace {

constexpr double kLargestWeight = 1e9;

[[noreturn]] void FailDamaged(const std::string& source) {
  FailInput(In(source), "this model is damaged: its numbers do not fit its plan.");
}

std::vector<double> ReadNumbers(const Json& json, size_t count, double least, double most,
                                const std::string& source) {
  auto numbers = json.get<std::vector<double>>();
  const auto in_range = [&](double number) { return number >= least && number <= most; };
  if (numbers.size() != count || !std::ranges::all_of(numbers, in_range)) FailDamaged(source);
  return numbers;
}

/// A model from before version 2.0 has a weight for each value, in place of a regression. This
/// makes those of the column that was read last a part of the mixture.
void MultiplyIn(const std::vector<double>& weights, FittedModel& model) {
  std::vector<double>& by_class = model.columns.back().by_class;
  const size_t classes = model.classes();
  for (size_t z = 0; z < classes && !weights.empty(); ++z) {
    double sum = 1e-300;
    for (size_t v = 0; v < weights.size(); ++v) sum += by_class[v * classes + z] *= weights[v];
    for (size_t v = 0; v < weights.size(); ++v) by_class[v * classes + z] /= sum;
    model.class_shares[z] = std::max(model.class_shares[z] * sum, 1e-290);
  }
  const double all = std::reduce(model.class_shares.begin(), model.class_shares.end());
  for (double& share : model.class_shares) share /= all;
}

}  // namespace

Json ModelToJson(const FittedModel& model) {
  Json json = StartStored("model", /*format=*/2);
  json["rows"] = model.rows;
  json["plan"] = PublishedPlanToJson(*model.plan);
  json["class_shares"] = model.class_shares;
  for (size_t c = 0; c < model.columns.size(); ++c) {
    const ColumnModel& column = model.columns[c];
    json["columns"].push_back({{"name", model.plan->schema.columns[c].name},
                               {"shares", column.shares},
                               {"standard_errors", column.standard_errors},
                               {"by_class", column.by_class}});
  }
  if (model.plan->curated()) json["strategy"] = StrategyToJson(model.strategy);
  AddRegressions(model, json);
  return json;
}

FittedModel ModelFromJson(const Json& json, const std::string& source) {
  return ReadStored(json, "model", source, [&] {
    const size_t classes = json.at("class_shares").size();
    FittedModel model{
        .plan =
            std::make_shared<const Plan>(PlanFromJson(json.at("plan"), source, Claims::kPublished)),
        .rows = WholeNumber(json.at("rows"), INT64_MAX),
        .class_shares = ReadNumbers(json["class_shares"], classes, 1e-300, 1, source)};
    const std::vector<Column>& columns = model.plan->schema.columns;
    const size_t most = model.plan->preset().mixture() ? kMaxClasses : 1;
    if (classes == 0 || classes > most || json.at("columns").size() != columns.size())
      FailDamaged(source);
    for (size_t c = 0; c < columns.size(); ++c) {
      const Json& item = json["columns"].at(c);
      const size_t size = columns[c].coded() ? columns[c].size() : 0;
      model.columns.push_back({ReadNumbers(item.at("shares"), size, 0, 1, source),
                               ReadNumbers(item.at("standard_errors"), size, 0, HUGE_VAL, source),
                               ReadNumbers(item.at("by_class"), size * classes, 0, 1, source)});
      if (item.contains("weights")) {
        MultiplyIn(ReadNumbers(item["weights"], size, 1 / kLargestWeight, kLargestWeight, source),
                   model);
      }
    }
    model.strategy = StrategyOfStored(json, *model.plan);
    ReadRegressions(json, model);
    return model;
  });
}

}  // namespace twofold

#include "inspect/evaluate/distribution.h"

#include <algorithm>
#include <numeric>

#include "base/json.h"
#include "schema/schema.h"

namespace twofold {
namespace {

Json MomentsToJson(const SpreadOfNumbers& moments) {
  return {{"mean", moments.mean}, {"variance", moments.variance}};
}

}  // namespace

void RunningMoments::Add(double value, double weight) {
  if (weight <= 0) return;
  const double before = value - mean_;
  count_ += weight;
  mean_ += before * weight / count_;
  squares_ += weight * before * (value - mean_);
}

std::optional<SpreadOfNumbers> RunningMoments::Result() const {
  return count_ > 0 ? std::optional(SpreadOfNumbers{mean_, squares_ / count_}) : std::nullopt;
}

void NumberMoments::Add(double value, double weight) {
  plain.Add(value, 1);
  weighted.Add(value, weight);
  sample.Add(value);
}

Json Distribution(const CodedTable& table, size_t column, const NumberMoments& numbers) {
  const Histogram counts = CountValues(table, column);
  Json json = table.rows() > 0 ? MomentsToJson(MomentsOf(counts)) : Json::object();
  json["rows"] = table.rows();
  if (const auto plain = numbers.plain.Result()) json["numbers"] = MomentsToJson(*plain);
  if (const auto weighted = numbers.weighted.Result())
    json["weighted_numbers"] = MomentsToJson(*weighted);
  if (counts.size() > kMaxValues + 1) return json;
  const auto rows = static_cast<double>(std::max<size_t>(table.rows(), 1));
  for (const uint32_t count : counts) json["shares"].push_back(count / rows);
  if (table.weights.empty()) return json;
  std::vector<double> totals(counts.size());
  for (size_t row = 0; row < table.rows(); ++row)
    totals[table.columns[column][row]] += table.weights[row];
  json["totals"] = totals;
  return json;
}

Json StartWeighted(std::string_view column, const CodedTable& original,
                   const CodedTable& released) {
  const auto total = [](const CodedTable& table) {
    return std::accumulate(table.weights.begin(), table.weights.end(), 0.0);
  };
  return {{"column", column},
          {"original_total", total(original)},
          {"released_total", total(released)},
          {"tvd1", nullptr},
          {"tvd2", nullptr}};
}

}  // namespace twofold

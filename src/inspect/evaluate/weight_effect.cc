#include "inspect/evaluate/weight_effect.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/json.h"
#include "base/text.h"
#include "output/pages/numbers.h"

namespace twofold {
namespace {

constexpr size_t kShiftsListed = 5;
/// A column whose shares all shift by less than this has nothing to keep.
constexpr double kLeastShift = 0.001;

/// The shares of one side of a column, without and with weights.
struct BothShares {
  std::vector<double> plain;
  std::vector<double> weighted;

  explicit BothShares(const Json& side)
      : plain(side.at("shares").get<std::vector<double>>()),
        weighted(side.at("totals").get<std::vector<double>>()) {
    const double total = std::accumulate(weighted.begin(), weighted.end(), 0.0);
    for (size_t v = 0; v < plain.size(); ++v)
      weighted[v] = total > 0 ? weighted[v] / total : plain[v];
  }
  [[nodiscard]] double shift(size_t v) const { return weighted[v] - plain[v]; }
  [[nodiscard]] Json At(size_t v) const {
    return {{"unweighted", plain[v]}, {"weighted", weighted[v]}};
  }
};

}  // namespace

void AddWeightEffect(Json& evaluation) {
  if (!evaluation.contains("weighted")) return;
  const Json weight = evaluation["weighted"].at("column");
  double all_products = 0;
  double all_squares = 0;
  std::vector<std::pair<double, Json>> shifts;
  for (Json& column : evaluation.at("columns")) {
    if (column.at("name") == weight || !column.contains("values") ||
        !column.at("original").contains("totals") || !column.at("released").contains("totals")) {
      continue;
    }
    const BothShares before(column["original"]);
    const BothShares after(column["released"]);
    double products = 0;
    double squares = 0;
    size_t largest = 0;
    for (size_t v = 0; v < before.plain.size(); ++v) {
      products += before.shift(v) * after.shift(v);
      squares += before.shift(v) * before.shift(v);
      if (std::abs(before.shift(v)) > std::abs(before.shift(largest))) largest = v;
    }
    if (std::abs(before.shift(largest)) < kLeastShift) continue;
    column["weight_survived"] = products / squares;
    all_products += products;
    all_squares += squares;
    shifts.emplace_back(-std::abs(before.shift(largest)), Json{{"column", column["name"]},
                                                               {"value", column["values"][largest]},
                                                               {"original", before.At(largest)},
                                                               {"released", after.At(largest)}});
  }
  std::ranges::stable_sort(shifts, {}, &std::pair<double, Json>::first);
  shifts.resize(std::min(shifts.size(), kShiftsListed));
  Json& weighted = evaluation["weighted"];
  weighted["survived"] = all_squares > 0 ? Json(all_products / all_squares) : Json();
  weighted["shifts"] = Json::array();
  for (auto& shift : shifts) weighted["shifts"].push_back(std::move(shift.second));
}

std::string DescribeWeightEffect(const Json& weighted) {
  if (weighted.at("survived").is_null())
    return "Weighting hardly moves the original's shares, so there is no difference to keep.";
  const Json& largest = weighted.at("shifts").at(0);
  const auto moved = [&](const char* side) {
    return fmt::format("from {} to {}", Percent(largest.at(side).at("unweighted")),
                       Percent(largest[side].at("weighted")));
  };
  return fmt::format(
      "Of the difference between weighted and unweighted shares, {:.0f}% survived. Weighting moves "
      "{} in {} {} in the original, and {} in the release.",
      std::max(0.0, 100 * weighted["survived"].get<double>()),
      Quoted(largest.at("value").get<std::string>()),
      Quoted(largest.at("column").get<std::string>()), moved("original"), moved("released"));
}

}  // namespace twofold

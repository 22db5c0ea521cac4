#include "steps/receipt/shuffled_guarantee.h"

#include "base/json.h"
#include "privacy/mechanism/shuffling.h"

namespace twofold {

void AddShuffledGuarantee(uint64_t people, Json& json) {
  const std::optional<double> epsilon = ShuffledEpsilon(people, json.at("epsilon_per_person"));
  if (!epsilon) return;
  Json ordered;
  for (const auto& [key, value] : json.items()) {
    ordered[key] = std::move(value);
    if (key != "epsilon_per_person") continue;
    ordered["epsilon_shuffled"] = *epsilon;
    ordered["delta_shuffled"] = kShuffledDelta;
    ordered["shuffled_among"] = people;
  }
  json = std::move(ordered);
  if (json.contains("guarantee"))
    json["guarantee"].get_ref<std::string&>() += " " + DescribeShuffledGuarantee(json, " ");
}

std::string DescribeShuffledGuarantee(const Json& json, std::string_view gap) {
  if (!json.contains("epsilon_shuffled")) return "";
  return fmt::format(
      "Against recipients of the shuffled table, a central ε of {} holds too, with δ = {}.{}It "
      "does "
      "not hold against whoever saw the reports before they were shuffled.",
      json["epsilon_shuffled"].get<double>(), json.at("delta_shuffled").get<double>(), gap);
}

}  // namespace twofold

// The verbs behind a package's `interval`. The package computes the statistic, and nothing else.

#include "steps/receipt/interval.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/message.h"
#include "formats/typed/spelling.h"
#include "steps/receipt/grades.h"
#include "verbs/delivery.h"

namespace twofold {
namespace {

/// JSON has only finite numbers, so the others are text.
Json NumberAsJson(double number) {
  if (std::isfinite(number)) return number;
  return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
}

std::vector<double> NumbersIn(const Json& list) {
  std::vector<double> numbers;
  for (const Json& item : list) {
    numbers.push_back(item.is_string() ? ReadReal(item.get<std::string>()).value_or(NAN)
                                       : item.get<double>());
  }
  return numbers;
}

struct GivenStatistics {
  std::vector<double> estimate;
  /// For each number of the estimate, its value in every replicate.
  std::vector<std::vector<double>> replicated;
  /// For each number of the estimate, the names of the shuffles that change it.
  std::vector<std::set<std::string>> changed_by;
};

GivenStatistics ReadStatistics(const Json& json) try {
  GivenStatistics given{.estimate = NumbersIn(json.at("estimate"))};
  given.replicated.resize(given.estimate.size());
  for (const Json& replicate : json.at("replicates")) {
    for (size_t i = 0; const double number : NumbersIn(replicate))
      given.replicated.at(i++).push_back(number);
  }
  given.changed_by.resize(given.estimate.size());
  for (const Json& shuffled : json.value("shuffled", Json::array())) {
    const std::vector<double> numbers = NumbersIn(shuffled.at("numbers"));
    for (size_t i = 0; i < given.estimate.size(); ++i) {
      if (i >= numbers.size() || StatisticDiffers(given.estimate[i], numbers[i]))
        given.changed_by[i].insert(shuffled.at("name").get<std::string>());
    }
  }
  return given;
} catch (const std::exception&) {
  FailUsage("`statistics` needs an estimate, and replicates with as many numbers.");
}

/// The receipt's relations that have `grade`, and on which some number of the statistic rests.
Json RelationsUsed(const Job& job, std::string_view grade, const GivenStatistics& given) {
  Json pairs = Json::array();
  const auto stored = job.ReceiptOf("table");
  if (!stored) return pairs;
  ReadStored(stored->first, "receipt", stored->second, [&] {
    for (const Json& relation : WeakRelations(stored->first)) {
      const std::vector<std::string> shuffles = relation.at("shuffles");
      const auto has_both = [&](const std::set<std::string>& names) {
        const auto changes = [&](const std::string& name) { return names.contains(name); };
        return changes(shuffles.at(0)) &&
               std::any_of(shuffles.begin() + 1, shuffles.end(), changes);
      };
      if (relation.at("grade") == Json(grade) && std::ranges::any_of(given.changed_by, has_both))
        pairs.push_back(relation);
    }
  });
  return pairs;
}

}  // namespace

void ShufflesVerb(const Job& job, Delivery& result) {
  const auto stored = job.ReceiptOf("table").value();
  result.figures = {ReadStored(stored.first, "receipt", stored.second,
                               [&] { return ShufflesToTry(stored.first); }),
                    ""};
}

void IntervalVerb(const Job& job, Delivery& result) {
  const double level = job.Number("level").value_or(0.95);
  if (!(level > 0 && level < 1)) FailUsage("`level` must lie between 0 and 1, as 0.95 does.");
  const GivenStatistics given = ReadStatistics(job.statistics());
  Json figures = {{"low", Json::array()}, {"high", Json::array()}};
  for (size_t i = 0; i < given.estimate.size(); ++i) {
    const double reach = IntervalReach(given.estimate[i], given.replicated[i], level);
    figures["low"].push_back(NumberAsJson(given.estimate[i] - reach));
    figures["high"].push_back(NumberAsJson(given.estimate[i] + reach));
  }
  std::string text;
  const auto caution = [&](std::string_view grade, const char* key, std::string_view heading,
                           std::string_view why) {
    const Json pairs = RelationsUsed(job, grade, given);
    figures[key] = Json::array();
    for (const Json& pair : pairs) figures[key].push_back(pair["columns"]);
    if (pairs.empty()) return;
    const std::string named = NamePairs(pairs, grade);
    Warn(job.monitor(), "this statistic rests on {}, which the release {}", named, why);
    text += fmt::format("{}{}: {}.", text.empty() ? "" : "\n", heading, named);
  };
  caution(kNotMeasured, "not_measured", "Not measured",
          "did not measure.\nThe interval may miss, and if it holds zero there may still be a "
          "relation.");
  caution(kRoughGrade, "rough", "Rough",
          "measured only roughly.\nThe relation may be stronger in the original than the interval "
          "says.");
  result.figures = {std::move(figures), text};
}

}  // namespace twofold

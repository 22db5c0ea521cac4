#include "steps/receipt/summary.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/json.h"
#include "base/names.h"
#include "base/text.h"
#include "steps/plan/make_plan.h"
#include "steps/receipt/grades.h"
#include "steps/receipt/receipt.h"
#include "steps/receipt/shuffled_guarantee.h"
#include "steps/tally/estimate.h"

namespace twofold {
namespace {

// Above this expected error, a column's shares say little more than a guess would.
constexpr double kMostlyNoise = 0.25;
// From this mean error of single columns on, their pairs are too rough for most analyses.
constexpr double kWeak = 0.02;

// A pair whose error may be larger than this shows a strong relation's direction, and no more.
constexpr double kVeryRough = 0.15;
constexpr const char* kWhatWouldHelp =
    "\nMore rows, fewer or coarser columns, or a larger budget would help.";

size_t CountRole(const Json& receipt, std::string_view role) {
  const Json& columns = receipt.at("columns");
  return std::count_if(columns.begin(), columns.end(),
                       [&](const Json& c) { return c.at("role") == Json(role); });
}

std::string RowsOrPeople(const Json& receipt) {
  return HasSeveralRows(receipt) ? CountedUnits(receipt.at("rows"), UnitName(receipt))
                                 : Counted(receipt.at("rows"), "row");
}

/// Who a person is, and what became of each table, where people have several rows.
std::string SummarizeLinks(const Json& receipt) {
  if (!HasSeveralRows(receipt)) return "";
  std::string unit = Quoted(UnitKey(receipt));
  const Json id = receipt.value("unit_id", Json());
  for (size_t i = 1; id.is_array() && i < id.size(); ++i)
    unit += " and " + Quoted(id[i].get<std::string>());
  if (!receipt.contains("tables")) {
    return fmt::format("A {} is all rows with the same {}, and has at most {} in the release.\n",
                       UnitName(receipt), unit, receipt.at("max_rows").get<uint64_t>());
  }
  std::string text = fmt::format("A person is a row of {} with all the rows below it.\n", unit);
  for (const Json& table : receipt.at("tables")) {
    const std::string role = table.at("role");
    if (role == "unit") continue;
    text +=
        fmt::format("  {}: {}.\n", Quoted(table.at("name").get<std::string>()),
                    role == "public"  ? "public, and copied as it is"
                    : role == "child" ? fmt::format("{} to {} for each row of {}",
                                                    table.at("min_rows").get<uint64_t>(),
                                                    table.at("max_rows").get<uint64_t>(),
                                                    Quoted(table.at("parent").get<std::string>()))
                                      : "left out, since it is neither below the unit nor public");
  }
  return text;
}

/// Who was trusted, and whether a row comes from its person.
std::string SummarizeTrust(const Json& receipt) {
  const std::string unit = UnitName(receipt);
  if (!receipt.contains("delta")) {
    return fmt::format(
        "Nobody was trusted (local privacy). Each row comes from its {}'s noisy answers.\n", unit);
  }
  const std::string found =
      receipt.contains("discovery")
          ? "The columns' values and bins were found privately, within this budget.\n"
          : "";
  return "A curator was trusted with the true values (central privacy).\n" + found +
         (receipt.contains("epsilon_local")
              ? fmt::format("Each row comes from its {}'s noisy answers, which took ε = {:.4g}.\n",
                            unit, receipt["epsilon_local"].get<double>())
              : fmt::format(
                    "No row comes from its {}: all protected cells are drawn from the model.\n",
                    unit));
}

/// Counts the pairs that tell little, if they are most. A method that never keeps relations was
/// chosen knowing that, and a kept column may be a mere identifier, so neither counts.
std::string WeakPairs(const Json& receipt) {
  if (!Preset::Of(ParseMethod(receipt.at("method").get<std::string>())).mixture()) return "";
  std::set<std::string> kept;
  for (const Json& column : receipt.at("columns")) {
    if (column.at("role") == "keep") kept.insert(column.at("name"));
  }
  const bool alone = CountRole(receipt, "protect") == 1;
  size_t pairs = 0;
  size_t weak = 0;
  for (const Json& pair : receipt.at("pairs")) {
    const Json& names = pair.at("columns");
    if (!alone && (kept.contains(names[0]) || kept.contains(names[1]))) continue;
    ++pairs;
    weak += pair.at("grade") == Json(kNotMeasured) || pair.value("error_bound", 0.0) > kVeryRough;
  }
  return 2 * weak <= pairs ? ""
                           : fmt::format("{} of {} are very rough or not measured.", weak, pairs);
}

double MeanForecastError(const Plan& plan, uint64_t rows) {
  double sum = 0;
  double columns = 0;
  for (const Shares& shares : ForecastColumns(plan, static_cast<double>(rows))) {
    if (shares.size() < 2) continue;
    sum += ExpectedError(shares);
    ++columns;
  }
  return columns > 0 ? sum / columns : 0;
}

}  // namespace

std::string SummarizeBudget(double epsilon, std::optional<double> delta, std::string_view method,
                            std::string_view unit) {
  return fmt::format("ε = {} per {}{}, method {}.\n", epsilon, unit,
                     delta ? fmt::format(" with δ = {}", *delta) : "", method);
}

std::string CountedUnits(uint64_t count, std::string_view unit) {
  return unit == kPerson ? Counted(count, "person", "people") : Counted(count, "unit");
}

std::string SummarizePairs(const Json& graded) {
  const GradeCounts counts(graded.at("pairs"));
  return counts.total() == 0 ? "" : fmt::format("Pairs of columns: {}.\n", counts.Text());
}

std::string Summarize(const Json& receipt) {
  const std::optional<double> delta =
      receipt.contains("delta") ? std::optional(receipt["delta"].get<double>()) : std::nullopt;
  std::string text = SummarizeBudget(receipt.at("epsilon_per_person"), delta,
                                     receipt.at("method").get<std::string>(), UnitName(receipt));
  text += fmt::format("{}; {} protected", RowsOrPeople(receipt),
                      Counted(CountRole(receipt, "protect"), "column"));
  if (const size_t kept = CountRole(receipt, "keep"))
    text += fmt::format(", {} kept unprotected", kept);
  if (const size_t derived = CountRole(receipt, "derived"))
    text += fmt::format(", {} derived", derived);
  if (const size_t dropped = CountRole(receipt, "drop"))
    text += fmt::format(", {} dropped", dropped);
  text += ".\n" + SummarizeLinks(receipt) + SummarizeTrust(receipt);
  if (const std::string shuffled = DescribeShuffledGuarantee(receipt); !shuffled.empty())
    text += shuffled + "\n";
  if (const double share = receipt.at("model_only_share"); share > 0 && share < 1) {
    text += fmt::format(
        "{:.0f}% of the protected cells were not asked, and come from the model alone.\n",
        100 * share);
  }
  if (!receipt.at("shuffled").get<bool>())
    text += "The order of the rows is published, and ε does not cover it.\n";
  text += SummarizePairs(receipt);
  if (const std::string lost = DescribeLostValues(receipt); !lost.empty()) text += lost + "\n";
  return text + receipt.at("repetition").get<std::string>() + "\n";
}

Phrase WhatACuratorWouldGive(const Tally& tally) {
  const Plan& plan = *tally.plan;
  const double local = MeanForecastError(plan, tally.rows());
  if (plan.curated() || local < kWeak) return "";
  // A curator's `joint` takes nothing but the budget of a whole person.
  Schema schema = plan.schema;
  for (Column& column : schema.columns) {
    column.epsilon.reset();
    column.matrix.clear();
  }
  const Budget budget{.epsilon = std::clamp(plan.epsilon, kLeastEpsilon, kMostEpsilon),
                      .trust = Trust::kCurator};
  const double central = MeanForecastError(MakePlan(std::move(schema), budget), tally.rows());
  if (central > local / 2) return "";
  return Say(
      "At this ε, {} curator would cut the error of a column's shares from about {:.2g} to "
      "{:.2g}.\n"
      "Its guarantee is central, and its rows do not come from their people.\n",
      Option("trust"), local, central);
}

std::optional<std::string> NoiseWarning(const Json& receipt) {
  std::vector<std::pair<double, std::string>> noisy;
  for (const Json& column : receipt.at("columns")) {
    const double error = column.value("expected_error", 0.0);
    // Few values leave little room to be wrong, so a smaller error already says nothing.
    const double room = error > 0 ? 1 - 1.0 / static_cast<double>(column.at("values").size()) : 1;
    if (error > kMostlyNoise * room) noisy.emplace_back(-error, column.at("name"));
  }
  const std::string pairs = WeakPairs(receipt);
  if (noisy.empty() && pairs.empty()) return std::nullopt;
  if (noisy.empty()) {
    return fmt::format(
        "{} at this budget tell little of how columns are related: of the pairs, {}{}",
        RowsOrPeople(receipt), pairs, kWhatWouldHelp);
  }
  std::ranges::sort(noisy);
  constexpr size_t kNamed = 5;
  std::string names;
  for (size_t i = 0; i < std::min(noisy.size(), kNamed); ++i) {
    names += fmt::format("{}\"{}\"", i > 0 ? ", " : "", noisy[i].second);
  }
  if (noisy.size() > kNamed) names += fmt::format(" and {} more", noisy.size() - kNamed);
  const std::string rows = RowsOrPeople(receipt);
  return (2 * noisy.size() >= CountRole(receipt, "protect")
              ? fmt::format("this release is mostly noise: {} at this budget tell little of {}.",
                            rows, names)
              : fmt::format("{} at this budget give only rough shares for {}.", rows, names)) +
         (pairs.empty() ? "" : "\nOf its pairs of columns, " + pairs) + kWhatWouldHelp;
}

}  // namespace twofold

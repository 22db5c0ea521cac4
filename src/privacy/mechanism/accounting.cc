#include "privacy/mechanism/accounting.h"

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "base/message.h"
#include "base/text.h"
#include "schema/skips.h"

namespace twofold {
namespace {

long double SumOfLargest(std::vector<long double>& losses, size_t count) {
  std::ranges::sort(losses, std::greater());
  losses.resize(std::min(count, losses.size()));
  return std::accumulate(losses.begin(), losses.end(), 0.0L);
}

}  // namespace

long double WorstDraw(const Plan& plan, std::span<const long double> question_losses) {
  long double worst = 0;
  std::vector<long double> losses;
  for (const Form& form : plan.forms) {
    losses.clear();
    for (const uint32_t q : form.questions) losses.push_back(question_losses[q]);
    worst = std::max(worst, SumOfLargest(losses, form.ask));
  }
  return worst;
}

long double ReportLoss(const Plan& plan) {
  std::vector<long double> losses;
  losses.reserve(plan.questions.size());
  for (const Question& question : plan.questions) losses.push_back(question.channel.Loss());
  return WorstDraw(plan, losses);
}

long double TablesRho(const Plan& plan) {
  long double rho = 0;
  for (const Measurement& table : plan.measurements) rho += table.noise.Rho();
  return rho;
}

long double EpsilonOfRho(long double rho, double delta) {
  if (rho == 0) return 0;
  // The bound holds at every order α = 1 + e^x, so a search that misses the best one is still safe.
  const auto at = [&](long double x) {
    const long double above_one = std::exp(x);
    return (1 + above_one) * rho - std::log1p(1 / above_one) -
           (std::log(static_cast<long double>(delta)) + std::log1p(above_one)) / above_one;
  };
  constexpr int kBits = 30;
  // No order beyond 1 / δ is better than that one.
  const long double most = std::min(40.0L, -std::log(static_cast<long double>(delta)));
  return std::max(0.0L, boost::math::tools::brent_find_minima(at, -10.0L, most, kBits).second);
}

long double RhoOfEpsilon(double epsilon, double delta) {
  long double low = 0;
  long double high = 2 * epsilon + 1;
  for (int halving = 0; halving < 100; ++halving) {
    const long double middle = (low + high) / 2;
    (EpsilonOfRho(middle, delta) <= epsilon ? low : high) = middle;
  }
  return low;
}

long double PersonLoss(const Plan& plan) {
  const DiscoveryCost found = plan.schema.discovery.value_or(DiscoveryCost());
  const double delta = plan.budget.delta.value_or(0) - found.delta;
  if (plan.schema.discovery && !(delta > 0)) return HUGE_VALL;
  return ReportLoss(plan) + EpsilonOfRho(found.rho + TablesRho(plan), delta);
}

std::vector<long double> ColumnLosses(const Plan& plan, const Strategy& strategy) {
  const std::vector<std::vector<size_t>> decided_by = CellsThatDecide(plan.schema);
  const auto sources = [&](const std::vector<size_t>& columns) {
    std::set<size_t> all;
    for (const size_t c : columns) all.insert(decided_by[c].begin(), decided_by[c].end());
    return all;
  };
  std::vector<long double> worst(plan.schema.columns.size());
  for (const Form& form : plan.forms) {
    std::map<size_t, std::vector<long double>> by_column;
    for (const uint32_t q : form.questions) {
      const Question& question = plan.questions[q];
      for (const size_t c : sources(question.columns))
        by_column[c].push_back(question.channel.Loss());
    }
    for (auto& [c, losses] : by_column)
      worst[c] = std::max(worst[c], SumOfLargest(losses, form.ask));
  }
  std::vector<long double> rhos(worst.size());
  for (const Measurement& table : strategy.tables) {
    for (const size_t source : sources(table.columns)) {
      std::vector<size_t> changing = table.columns;
      std::erase_if(changing,
                    [&](size_t c) { return !std::ranges::binary_search(decided_by[c], source); });
      rhos[source] += TableRho(strategy, table, changing);
    }
  }
  for (size_t c = 0; c < worst.size(); ++c)
    worst[c] += EpsilonOfRho(rhos[c], plan.budget.delta.value_or(0));
  return worst;
}

double RoundUp(long double loss) {
  // The factor covers the rounding of the logarithms, of their sum and of the conversion.
  return static_cast<double>(std::ceil(loss * (1 + 1e-14L) * 1e9L)) / 1e9;
}

void CheckMaxEpsilon(const Plan& plan, double max_epsilon, Monitor& monitor) {
  if (!(max_epsilon > 0)) FailUsage("{} must be a positive number.", Option("max-epsilon"));
  if (const long double loss = PersonLoss(plan); loss > max_epsilon) {
    FailInput("the plan spends ε = {} per person, above the most that was allowed, {}.",
              std::min(RoundUp(loss), plan.epsilon), max_epsilon);
  }
  for (const Column& column : plan.schema.columns) {
    if (column.role != Role::kKeep) continue;
    Warn(monitor, "the plan keeps column {}: the reports hold it as it is, whatever ε is.",
         Named(column.name));
  }
}

void CheckDelta(const Plan& plan, uint64_t people) {
  if (!plan.budget.delta || *plan.budget.delta * static_cast<double>(people) < 1) return;
  FailUsage(
      "{} must be below 1 / {}, one over the number of people: publishing one of them in the "
      "clear would meet a δ of {}.\nChoose one far below that.",
      Option("delta"), people, *plan.budget.delta);
}

}  // namespace twofold

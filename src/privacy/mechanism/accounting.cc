#include "privacy/mechanism/accounting.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "base/text.h"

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

long double PersonLoss(const Plan& plan) {
  std::vector<long double> losses;
  losses.reserve(plan.questions.size());
  for (const Question& question : plan.questions) losses.push_back(question.channel.Loss());
  return WorstDraw(plan, losses);
}

std::vector<long double> ColumnLosses(const Plan& plan) {
  std::vector<long double> worst(plan.schema.columns.size());
  for (const Form& form : plan.forms) {
    std::map<size_t, std::vector<long double>> by_column;
    for (const uint32_t q : form.questions) {
      const Question& question = plan.questions[q];
      for (const size_t c : question.columns) by_column[c].push_back(question.channel.Loss());
    }
    for (auto& [c, losses] : by_column)
      worst[c] = std::max(worst[c], SumOfLargest(losses, form.ask));
  }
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
    monitor.Warn(
        fmt::format("the plan keeps column {}: the reports hold it as it is, whatever ε is.",
                    Quoted(column.name)));
  }
}

}  // namespace twofold

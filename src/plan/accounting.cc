#include "plan/accounting.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace twofold {
namespace {

template <typename Counts>
long double WorstDrawOf(const Plan& plan, Counts counts) {
  std::vector<long double> losses;
  losses.reserve(plan.questions.size());
  for (const Question& question : plan.questions) {
    losses.push_back(counts(question) ? question.channel.Loss() : 0);
  }
  return WorstDraw(plan, losses);
}

}  // namespace

long double WorstDraw(const Plan& plan, std::span<const long double> question_losses) {
  long double worst = 0;
  std::vector<long double> losses;
  for (const Form& form : plan.forms) {
    losses.clear();
    for (const uint32_t q : form.questions) losses.push_back(question_losses[q]);
    std::ranges::sort(losses, std::greater());
    losses.resize(form.ask);
    worst = std::max(worst, std::accumulate(losses.begin(), losses.end(), 0.0L));
  }
  return worst;
}

long double PersonLoss(const Plan& plan) {
  return WorstDrawOf(plan, [](const Question&) { return true; });
}

long double ColumnLoss(const Plan& plan, size_t column) {
  return WorstDrawOf(plan, [column](const Question& question) {
    return std::ranges::count(question.columns, column) > 0;
  });
}

double RoundUp(long double loss) {
  // The factor covers the rounding of the logarithms, of their sum and of the conversion.
  return static_cast<double>(std::ceil(loss * (1 + 1e-14L) * 1e9L)) / 1e9;
}

void CheckMaxEpsilon(const Plan& plan, double max_epsilon) {
  if (!(max_epsilon > 0)) FailUsage("--max-epsilon must be a positive number.");
  if (const long double loss = PersonLoss(plan); loss > max_epsilon) {
    FailInput("the plan spends ε = {} per person, above the most that was allowed, {}.",
              std::min(RoundUp(loss), plan.epsilon), max_epsilon);
  }
}

}  // namespace twofold

#include "plan/accounting.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace twofold {
namespace {

template <typename Counts>
long double WorstDraw(const Plan& plan, Counts counts) {
  long double worst = 0;
  std::vector<long double> losses;
  for (const Form& form : plan.forms) {
    losses.clear();
    for (const uint32_t q : form.questions) {
      if (counts(plan.questions[q])) losses.push_back(plan.questions[q].channel.Loss());
    }
    std::ranges::sort(losses, std::greater());
    losses.resize(form.ask);
    worst = std::max(worst, std::accumulate(losses.begin(), losses.end(), 0.0L));
  }
  return worst;
}

}  // namespace

long double PersonLoss(const Plan& plan) {
  return WorstDraw(plan, [](const Question&) { return true; });
}

long double ColumnLoss(const Plan& plan, size_t column) {
  return WorstDraw(plan, [column](const Question& question) {
    return std::ranges::count(question.columns, column) > 0;
  });
}

double RoundUp(long double loss) {
  // The factor covers the rounding of the logarithms, of their sum and of the conversion.
  return static_cast<double>(std::ceil(loss * (1 + 1e-14L) * 1e9L)) / 1e9;
}

}  // namespace twofold

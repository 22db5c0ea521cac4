#include "privacy/mechanism/statement.h"

#include <algorithm>
#include <cmath>

#include "privacy/mechanism/accounting.h"

namespace twofold {

double StatedEpsilon(const Plan& plan, double allowed) {
  const long double loss = PersonLoss(plan);
  double stated = RoundUp(loss);
  if (plan.curated() && loss > 0) {
    // A curator's noise is rounded more coarsely than a report's, so its loss falls a little short
    // of the budget. Five digits, rounded up, then state the budget itself.
    const long double scale = std::pow(10.0L, 4 - std::floor(std::log10(loss)));
    stated = static_cast<double>(std::ceil(loss * (1 + 1e-14L) * scale) / scale);
  }
  if (loss <= allowed) stated = std::min(stated, allowed);
  // What discovery spends depends on what it finds, so the guarantee is that of the whole budget.
  return plan.schema.discovery ? std::max(stated, allowed) : stated;
}

Statement StatementOf(const Plan& plan, const Strategy& strategy) {
  const std::optional<DiscoveryCost>& found = plan.schema.discovery;
  Statement statement{.epsilon = plan.epsilon};
  // In discovery, one column's cells affect how much of the budget each column gets. In a unit with
  // several rows, one cell can decide which row is first or cut, and so move every table.
  const bool columns_interact = found || plan.records;
  for (const long double loss : ColumnLosses(plan, strategy)) {
    statement.column_epsilons.push_back(columns_interact ? plan.epsilon
                                                         : std::min(plan.epsilon, RoundUp(loss)));
  }
  if (!plan.curated()) return statement;
  Statement::Curator& curator = statement.curator.emplace(Statement::Curator{
      .delta = *plan.budget.delta, .rho = RoundUp((found ? found->rho : 0) + TablesRho(plan))});
  if (found) curator.discovery = {RoundUp(found->rho), found->delta};
  if (!plan.questions.empty()) curator.local_epsilon = RoundUp(ReportLoss(plan));
  return statement;
}

}  // namespace twofold

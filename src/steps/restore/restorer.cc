#include "steps/restore/restorer.h"

#include <algorithm>

#include "steps/restore/column_draw.h"
#include "steps/restore/mixture.h"
#include "steps/restore/regress.h"

namespace twofold {
namespace {

/// How many tables of each column are balanced. It is as many as a bounded amount of work allows,
/// so a long table gets fewer, and has less sampling noise to begin with. The paper's methods draw
/// independently, as it does.
size_t BalancedTables(const FittedModel& model, Order order) {
  constexpr double kMostTables = 64;
  // A balanced draw waits for the one before it, which costs as much as this many tables.
  constexpr double kOverhead = 16;
  const Plan& plan = *model.plan;
  if (plan.preset().restore != Preset::Restore::kBalancedDraw) return 0;
  if (order == Order::kSecret && TellsPeopleApart(plan)) return 0;
  double vectors = 1;
  for (const Column& column : plan.schema.columns) {
    if (column.is_protected()) vectors += static_cast<double>(Padded(column.size())) / kLaneStep;
  }
  // The noise of reports soon dwarfs that of sampling, so less work is worth it there.
  const double work = plan.questions.empty() ? 6e8 : 1.5e8;
  const double tables = work / (vectors * static_cast<double>(model.rows + 1)) - kOverhead;
  return static_cast<size_t>(std::clamp(tables, 0.0, kMostTables));
}

}  // namespace

Restorer::Restorer(const FittedModel& model, Order order) : plan_(*model.plan) {
  for (const Regression& regression : model.regressions) order_.push_back(regression.column);
  if (DrawsByRegression(plan_)) {
    regressions_.emplace(std::make_unique<Mixture>(model), plan_.schema, model.regressions);
    if (const size_t most = BalancedTables(model, order)) balances_ = TablesToBalance(model, most);
  } else if (plan_.preset().restore != Preset::Restore::kReport) {
    // For a person of whom nothing is known, the model gives each column's prior.
    const Mixture mixture(model);
    const Reports none;
    const auto anybody = mixture.PredictorOf(none, 0, 1);
    for (size_t q = 0; q < plan_.questions.size(); ++q) {
      if (!plan_.questions[q].estimate_only) reverses_.push_back(ReverseOf(q, *anybody));
    }
  }
}

Restorer::Reverse Restorer::ReverseOf(size_t question, Model::Predictor& anybody) const {
  constexpr size_t kMostTabled = 64;
  const Channel& channel = plan_.questions[question].channel;
  Aligned<float> chances(PaddedRows(1) * Padded(channel.size));
  anybody.Predict(plan_.questions[question].columns[0], KnownCodes(plan_.schema.columns.size()),
                  chances.data());
  const std::vector<double> prior(chances.begin(), chances.begin() + channel.size);
  if (!channel.matrix.empty() || channel.size <= kMostTabled) {
    Reverse reverse{question, DrawTable(channel.size)};
    const std::vector<std::vector<double>> likelihoods = channel.Probabilities();
    for (size_t y = 0; y < channel.size; ++y) {
      std::vector<double> weights = prior;
      for (size_t x = 0; x < channel.size; ++x) weights[x] *= likelihoods[x][y];
      reverse.by_report.Add(weights);
    }
    return reverse;
  }
  // The posterior is a mixture of the report itself and the prior.
  Reverse reverse{question, DrawTable(2), DrawTable(channel.size)};
  reverse.prior->Add(prior);
  const double outside = channel.outside_likelihood();
  for (const double share : prior)
    reverse.by_report.Add(std::array{(1 - outside) * share, outside});
  return reverse;
}

CodeBatch Restorer::Restore(const Reports& reports, RandomStream& random) const {
  if (regressions_) {
    if (balances_.empty()) return regressions_->DrawIndependentRows(reports, random);
    ColumnDraw people(*regressions_, plan_.schema, reports);
    for (size_t turn = 0; turn < order_.size(); ++turn)
      people.Draw(order_[turn], balances_[turn], random);
    return people.TakeCodes();
  }
  CodeBatch codes{reports.rows(), std::vector<std::vector<Code>>(plan_.schema.columns.size())};
  for (const size_t c : order_) codes.columns[c].resize(codes.rows);
  if (plan_.preset().restore == Preset::Restore::kReport) {
    for (size_t q = 0; q < plan_.questions.size(); ++q)
      codes.columns[plan_.questions[q].columns[0]] = reports.answers[q].codes;
  }
  DrawReverses(reports, random, codes);
  return codes;
}

void Restorer::DrawReverses(const Reports& reports, RandomStream& random, CodeBatch& codes) const {
  std::vector<Code> from_prior(codes.rows);
  const std::vector<uint16_t> classes(codes.rows);
  for (const auto& [q, by_report, prior] : reverses_) {
    const std::vector<Code>& reported = reports.answers[q].codes;
    Code* restored = codes.columns[plan_.questions[q].columns[0]].data();
    by_report.Draw(reported, random, prior ? from_prior.data() : restored);
    if (!prior) continue;
    prior->Draw(classes, random, restored);
    for (size_t row = 0; row < codes.rows; ++row) {
      const auto mask = static_cast<Code>(-from_prior[row]);
      restored[row] = (restored[row] & mask) | (reported[row] & ~mask);
    }
  }
}

}  // namespace twofold

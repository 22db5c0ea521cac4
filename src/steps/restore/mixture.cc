#include "steps/restore/mixture.h"

#include <algorithm>
#include <cmath>

#include "steps/restore/posterior.h"

namespace twofold {
namespace {

// No class rules a value out: an exact report must always be able to override the model.
constexpr double kLeastRelative = 1e-4;
constexpr double kLeastProbability = 1e-9;
/// Keeps the products of floats in range. A report with these odds is as good as certain.
constexpr double kLeastOdds = 1e-18;

std::vector<Code> DigitsOf(const Question& question, const Schema& schema) {
  std::vector<Code> digits;
  std::vector<Code> code(question.columns.size());
  while (digits.size() < question.channel.size * code.size()) {
    digits.insert(digits.end(), code.begin(), code.end());
    for (size_t i = code.size(); i-- > 0;) {
      if (++code[i] < schema.columns[question.columns[i]].size()) break;
      code[i] = 0;
    }
  }
  return digits;
}

Mixture::ColumnChances ChancesOf(const ColumnModel& column, size_t classes, size_t lanes) {
  const size_t size = column.shares.size();
  Mixture::ColumnChances chances{size, Aligned<float>(size * lanes),
                                 Aligned<float>((classes + classes % 2) * Padded(size))};
  for (size_t z = 0; z < classes; ++z) {
    const auto mass = [&](size_t v) {
      return column.by_class[v * classes + z] + kLeastRelative * column.shares[v] +
             kLeastProbability;
    };
    double sum = 0;
    for (size_t v = 0; v < size; ++v) sum += mass(v);
    for (size_t v = 0; v < size; ++v) {
      chances.by_value[v * lanes + z] = chances.by_pair[2 * (z / 2 * Padded(size) + v) + z % 2] =
          static_cast<float>(std::max(mass(v) / sum, kLeastProbability));
      chances.tells |= column.by_class[v * classes + z] != column.by_class[v * classes];
    }
  }
  return chances;
}

}  // namespace

Mixture::Mixture(const FittedModel& model)
    : plan(*model.plan),
      classes(model.classes()),
      lanes((classes + kClassBlock - 1) / kClassBlock * kClassBlock),
      class_shares(lanes) {
  const double most = std::ranges::max(model.class_shares);
  for (size_t z = 0; z < classes; ++z)
    class_shares[z] = static_cast<float>(std::max(model.class_shares[z] / most, 1e-12));
  for (const ColumnModel& column : model.columns)
    columns.push_back(ChancesOf(column, classes, lanes));
  for (const Question& asked : plan.questions) {
    const double outside = asked.channel.matrix.empty() ? asked.channel.outside_likelihood() : 0;
    questions.push_back({asked.columns, DigitsOf(asked, plan.schema), asked.channel.width,
                         static_cast<float>(std::max(outside / (1 - outside), kLeastOdds))});
  }
}

std::unique_ptr<Model::Predictor> Mixture::PredictorOf(const Reports& reports, size_t first,
                                                       size_t rows) const {
  return std::make_unique<Posteriors>(*this, reports, first, rows);
}

}  // namespace twofold

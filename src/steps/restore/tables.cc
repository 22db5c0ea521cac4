#include "steps/restore/tables.h"

#include <algorithm>
#include <cmath>

namespace twofold {
namespace {

// No class rules a value out: an exact report must always be able to override the model.
constexpr double kLeastRelative = 1e-4;
constexpr double kLeastProbability = 1e-9;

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

}  // namespace

Tables::Tables(const Model& model)
    : plan(*model.plan),
      classes(model.classes()),
      lanes((classes + kLaneStep - 1) / kLaneStep * kLaneStep),
      class_shares(lanes),
      by_class(model.columns.size()) {
  std::vector<double> log_shares;
  log_shares.reserve(classes);
  for (const double share : model.class_shares) log_shares.push_back(std::log(share));
  std::vector<float> least(by_class.size(), 1);
  for (size_t c = 0; c < by_class.size(); ++c) {
    const ColumnModel& column = model.columns[c];
    const size_t size = column.shares.size();
    by_class[c].resize(size * lanes);
    for (size_t z = 0; z < classes && size > 0; ++z) {
      const auto mass = [&](size_t v) {
        return column.weights[v] * (column.by_class[v * classes + z] +
                                    kLeastRelative * column.shares[v] + kLeastProbability);
      };
      double sum = 0;
      for (size_t v = 0; v < size; ++v) sum += mass(v);
      for (size_t v = 0; v < size; ++v) {
        by_class[c][v * lanes + z] = static_cast<float>(std::max(mass(v) / sum, kLeastProbability));
        least[c] = std::min(least[c], by_class[c][v * lanes + z]);
      }
      log_shares[z] += std::log(sum);
    }
    bool tells = false;
    for (size_t i = 0; i < column.by_class.size(); ++i) {
      tells = tells || column.by_class[i] != column.by_class[i - i % classes];
    }
    if (tells && !plan.schema.columns[c].is_protected()) kept.emplace_back(c, least[c]);
  }
  const double most = std::ranges::max(log_shares);
  double sum = 0;
  for (const double share : log_shares) sum += std::exp(share - most);
  log_mass = most + std::log(sum);
  for (size_t z = 0; z < classes; ++z)
    class_shares[z] = static_cast<float>(std::exp(log_shares[z] - log_mass));

  for (const Question& asked : plan.questions) {
    Likelihood& question = questions.emplace_back();
    question.columns = asked.columns;
    question.width = asked.channel.width;
    question.outside = static_cast<float>(asked.channel.outside_likelihood());
    question.odds = question.outside / (1 - question.outside);
    question.inverse_odds = 1.0 / question.odds;
    double least_code = 1;
    for (const size_t c : asked.columns) least_code *= least[c];
    question.least = std::max(question.outside, static_cast<float>(least_code));
    if (asked.columns.size() > 1) question.digits = DigitsOf(asked, plan.schema);
  }
  for (const Form& form : plan.forms) {
    double lowest = 1;
    for (const uint32_t q : form.questions) lowest = std::min<double>(lowest, questions[q].least);
    least_product = std::min(least_product, std::pow(lowest, form.ask));
  }
}

}  // namespace twofold

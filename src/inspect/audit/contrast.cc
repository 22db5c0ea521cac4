#include "inspect/audit/contrast.h"

#include <algorithm>
#include <cmath>

namespace twofold {
namespace {

constexpr size_t kMostNeighbours = 15;
// Likelihood ratios are rounded to this many steps per ε, and go up to twice ε either way.
constexpr int kSteps = 32;
static_assert(kOutcomes == size_t{8} * (4 * kSteps + 1));

using ValuePair = std::array<Code, 2>;

/// The two true values with the greatest likelihood ratio for some report.
ValuePair WorstRows(const Channel& channel) {
  ValuePair worst = {0, 1};
  double worst_ratio = 1;
  for (size_t y = 0; y < channel.size; ++y) {
    const auto [low, high] =
        std::ranges::minmax_element(channel.matrix, {}, [y](const auto& row) { return row[y]; });
    const double ratio = static_cast<double>((*high)[y]) / static_cast<double>((*low)[y]);
    if (ratio <= worst_ratio) continue;
    worst_ratio = ratio;
    worst = {static_cast<Code>(low - channel.matrix.begin()),
             static_cast<Code>(high - channel.matrix.begin())};
  }
  return worst;
}

std::vector<ValuePair> ValuePairs(size_t size, const Channel& channel) {
  std::vector<ValuePair> pairs = {{0, static_cast<Code>(size - 1)}};
  if (!channel.matrix.empty()) pairs[0] = WorstRows(channel);
  const size_t count = size > 2 ? std::min(size - 1, kMostNeighbours) : 0;
  for (size_t i = 0; i < count; ++i) {
    const auto value = static_cast<Code>(i * (size - 2) / (count - 1));
    pairs.push_back({value, static_cast<Code>(value + 1)});
  }
  return pairs;
}

/// What the answers of one person add up to.
struct Seen {
  double log_ratio = 0;
  uint32_t answers = 0;
  uint32_t form = 0;
  bool asked_missing = false;
  bool malformed = false;
};

void ObserveAnswers(const Answers& answers, const Question& question, uint32_t form,
                    const Schema& schema, const Contrast& contrast, std::vector<Seen>& people) {
  const Channel& channel = question.channel;
  if (answers.rows.empty()) return;
  if (answers.codes.size() != answers.rows.size() * channel.width ||
      std::ranges::max(answers.rows) >= people.size()) {
    for (Seen& seen : people) seen.malformed = true;
    return;
  }
  std::array<size_t, 2> truths = {0, 0};
  bool missing = false;
  for (const size_t c : question.columns) {
    const Column& column = schema.columns[c];
    for (size_t who = 0; who < 2; ++who) {
      truths[who] = truths[who] * column.size() + contrast[who][c];
      missing = missing || contrast[who][c] == column.present();
    }
  }
  const double loss = channel.matrix.empty() ? static_cast<double>(channel.Loss()) : 0;
  for (size_t i = 0; i < answers.rows.size(); ++i) {
    const std::span<const Code> set(&answers.codes[i * channel.width], channel.width);
    Seen& seen = people[answers.rows[i]];
    seen.malformed |= seen.answers++ > 0 && seen.form != form;
    seen.form = form;
    seen.asked_missing |= missing;
    if (std::ranges::adjacent_find(set, std::greater_equal()) != set.end() ||
        set.back() >= channel.size) {
      seen.malformed = true;
    } else if (channel.matrix.empty()) {
      seen.log_ratio += loss * (int{std::ranges::binary_search(set, truths[0])} -
                                int{std::ranges::binary_search(set, truths[1])});
    } else {
      seen.log_ratio += std::log(static_cast<double>(channel.matrix[truths[0]][set[0]]) /
                                 static_cast<double>(channel.matrix[truths[1]][set[0]]));
    }
  }
}

}  // namespace

std::vector<Contrast> ChooseContrasts(const Plan& plan) {
  const size_t columns = plan.schema.columns.size();
  std::vector<std::vector<ValuePair>> pairs(columns);
  size_t count = 1;
  for (const Question& question : plan.questions) {
    for (const size_t c : question.columns) {
      if (pairs[c].empty()) pairs[c] = ValuePairs(plan.schema.columns[c].size(), question.channel);
      count = std::max(count, pairs[c].size());
    }
  }
  std::vector<Contrast> contrasts(count, {std::vector<Code>(columns), std::vector<Code>(columns)});
  for (size_t i = 0; i < count; ++i) {
    for (size_t c = 0; c < columns; ++c) {
      if (pairs[c].empty()) continue;
      for (size_t who = 0; who < 2; ++who)
        contrasts[i][who][c] = pairs[c][i % pairs[c].size()][who];
    }
  }
  return contrasts;
}

RawBatch RowsOf(const Contrast& contrast, const Plan& plan, size_t trials) {
  CodeBatch batch{2 * trials, std::vector<std::vector<Code>>(plan.schema.columns.size())};
  for (size_t c = 0; c < batch.columns.size(); ++c) {
    if (!plan.schema.columns[c].is_protected()) continue;
    batch.columns[c].resize(batch.rows);
    for (size_t row = 0; row < batch.rows; ++row) batch.columns[c][row] = contrast[row % 2][c];
  }
  return RawBatch(std::move(batch));
}

std::vector<Outcome> Observe(const Reports& reports, size_t rows, const Plan& plan, double loss,
                             const Contrast& contrast) {
  std::vector<Outcome> outcomes(rows, 1);
  if (reports.rows() != rows || reports.answers.size() != plan.questions.size()) return outcomes;
  std::vector<Seen> people(rows);
  for (uint32_t form = 0; form < plan.forms.size(); ++form) {
    for (const uint32_t q : plan.forms[form].questions) {
      ObserveAnswers(reports.answers[q], plan.questions[q], form, plan.schema, contrast, people);
    }
  }
  const bool may_ask_nothing = std::ranges::count(plan.forms, 0U, &Form::ask) > 0;
  for (size_t row = 0; row < rows; ++row) {
    const Seen& seen = people[row];
    const bool complete =
        seen.answers == 0 ? may_ask_nothing : seen.answers == plan.forms[seen.form].ask;
    const bool malformed = seen.malformed || !complete || reports.folds[row] > 1;
    const double ratio = loss > 0 ? std::clamp(seen.log_ratio / loss, -2.0, 2.0) : 0;
    const auto step = static_cast<int>(std::lround((ratio + 2) * kSteps));
    outcomes[row] = static_cast<Outcome>(8 * step + 4 * (reports.folds[row] & 1) +
                                         2 * int{seen.asked_missing} + int{malformed});
  }
  return outcomes;
}

}  // namespace twofold

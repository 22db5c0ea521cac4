#include "boundary/protect/randomize.h"

#include <numeric>

#include "privacy/mechanism/sampler.h"
#include "privacy/random/keying.h"

namespace twofold {
namespace {

/// Draws who is asked what, and the folds. It never sees the data.
class Assigner {
 public:
  explicit Assigner(const Plan& plan) : plan_(plan) {
    uint64_t total = 0;
    for (const Form& form : plan.forms) ends_.push_back(total += form.weight);
  }

  void Assign(uint32_t row, RandomStream& random, Reports& reports) {
    reports.folds[row] = random.Next<uint8_t>() & 1;
    const Form& form = plan_.forms[FormAt(random.Below(ends_.back()))];
    // Takes each question with probability (still wanted) / (still left).
    size_t wanted = form.ask;
    for (size_t i = 0; wanted > 0; ++i) {
      const size_t left = form.questions.size() - i;
      if (wanted < left && random.Below(left) >= wanted) continue;
      reports.answers[form.questions[i]].rows.push_back(row);
      --wanted;
    }
  }

 private:
  /// A binary search without branches, which the processor could not predict.
  [[nodiscard]] size_t FormAt(uint64_t point) const {
    size_t first = 0;
    for (size_t count = ends_.size(); count > 1; count -= count / 2) {
      first += (ends_[first + count / 2 - 1] <= point) * (count / 2);
    }
    return first;
  }

  const Plan& plan_;
  std::vector<uint64_t> ends_;
};

void AskEverybodyEverything(RandomStream& random, Reports& reports) {
  random.Fill(std::as_writable_bytes(std::span(reports.folds)));
  for (uint8_t& fold : reports.folds) fold &= 1;
  std::vector<uint32_t> everybody(reports.rows());
  std::iota(everybody.begin(), everybody.end(), 0);
  for (Answers& answers : reports.answers) answers.rows = everybody;
}

/// The true codes of those who were asked `question`, in `scratch` unless they lie ready.
std::span<const Code> Truths(const RawBatch& raw, const Plan& plan, const Question& question,
                             std::span<const uint32_t> rows, std::vector<Code>& scratch) {
  if (question.columns.size() == 1 && rows.size() == raw.rows()) {
    return raw.codes().columns[question.columns[0]];
  }
  scratch.assign(rows.size(), 0);
  for (const size_t c : question.columns) {
    const size_t size = plan.schema.columns[c].size();
    const std::vector<Code>& codes = raw.codes().columns[c];
    for (size_t i = 0; i < rows.size(); ++i) scratch[i] = scratch[i] * size + codes[rows[i]];
  }
  return scratch;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): taking `raw` is the point.
Reports Randomize(RawBatch raw, const Plan& plan, RandomStream& random) {
  Reports reports = EmptyReports(plan, raw.rows());
  if (plan.forms.size() == 1 && plan.forms[0].ask == plan.questions.size()) {
    AskEverybodyEverything(random, reports);
  } else {
    const std::vector<double> rates = AskingRates(plan);
    for (size_t q = 0; q < rates.size(); ++q) {
      const double expected = rates[q] * static_cast<double>(raw.rows());
      reports.answers[q].rows.reserve(static_cast<size_t>(1.5 * expected));
    }
    Assigner assigner(plan);
    for (uint32_t row = 0; row < raw.rows(); ++row) assigner.Assign(row, random, reports);
  }
  std::vector<Code> scratch;
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    const Question& question = plan.questions[q];
    Answers& answers = reports.answers[q];
    answers.codes.resize(answers.rows.size() * question.channel.width);
    Sample(question.channel, Truths(raw, plan, question, answers.rows, scratch), random,
           answers.codes.data());
  }
  return reports;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): taking `raw` is the point.
Reports RandomizeById(RawBatch raw, const Plan& plan, const Key& key, const TextColumn& ids) {
  Reports reports = EmptyReports(plan, raw.rows());
  Assigner assigner(plan);
  std::vector<Key> people;
  people.reserve(raw.rows());
  for (uint32_t row = 0; row < raw.rows(); ++row) {
    people.push_back(PersonKey(key, plan.id, ids[row]));
    RandomStream random(people.back());
    assigner.Assign(row, random, reports);
  }
  std::vector<Code> scratch;
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    const Question& question = plan.questions[q];
    Answers& answers = reports.answers[q];
    answers.codes.resize(answers.rows.size() * question.channel.width);
    const std::span<const Code> truths = Truths(raw, plan, question, answers.rows, scratch);
    for (size_t i = 0; i < truths.size(); ++i) {
      // Stream 0 drew the questions. Every (question, true value) has a stream of its own.
      RandomStream random(people[answers.rows[i]], (uint64_t{q} + 1) << 32 | truths[i]);
      Sample(question.channel, truths.subspan(i, 1), random,
             &answers.codes[i * question.channel.width]);
    }
  }
  return reports;
}

}  // namespace twofold

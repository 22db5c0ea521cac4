#include "inspect/audit/attack.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "base/pipeline.h"
#include "inspect/audit/contrast.h"
#include "privacy/mechanism/accounting.h"

namespace twofold {
namespace {

/// For each of the two people, how often each outcome occurred.
using OutcomeCounts = std::array<std::array<uint64_t, kOutcomes>, 2>;

/// Outcomes that are likelier for one of the two people.
struct Event {
  size_t who = 0;
  std::vector<size_t> outcomes;
  double promise = -1;
};

/// About the ratio that such counts would prove, from the Poisson limits at five standard errors.
/// It only steers the choice of an event.
double Promise(double likelier, double rarer) {
  return std::max(0.0, std::sqrt(likelier) - 2.5) / (std::sqrt(rarer + 1) + 2.5);
}

/// By Neyman and Pearson's lemma, the best event is made of the outcomes of highest ratio.
Event BestEvent(const OutcomeCounts& counts) {
  Event best;
  for (size_t who = 0; who < 2; ++who) {
    const auto& own = counts[who];
    const auto& other = counts[1 - who];
    std::vector<size_t> order;
    for (size_t outcome = 0; outcome < kOutcomes; ++outcome) {
      if (own[outcome] > 0) order.push_back(outcome);
    }
    std::ranges::sort(order, {}, [&](size_t outcome) {
      return static_cast<double>(other[outcome] + 1) / static_cast<double>(own[outcome]);
    });
    uint64_t likelier = 0;
    uint64_t rarer = 0;
    for (auto last = order.begin(); last != order.end(); ++last) {
      const double promise = Promise(likelier += own[*last], rarer += other[*last]);
      if (promise > best.promise) best = {who, {order.begin(), last + 1}, promise};
    }
  }
  return best;
}

}  // namespace

AttackResult Attack(const Plan& plan, const Randomizer& randomizer, uint64_t trials, const Key& key,
                    size_t threads, const std::function<void(double)>& poll) {
  const auto loss = static_cast<double>(ReportLoss(plan));
  const uint64_t batch = BatchRows(plan) / 2;
  AttackResult result{.counts = {.trials = trials}};
  uint64_t first_stream = 0;
  std::atomic<uint64_t> drawn = 0;

  const auto simulate = [&](const Contrast& contrast, uint64_t count) {
    OutcomeCounts counts{};
    std::mutex mutex;
    const auto work = [&](size_t i) {
      const uint64_t taken = std::min(batch, count - i * batch);
      RandomStream random(key, first_stream + i);
      const Reports reports = randomizer(RowsOf(contrast, plan, taken), plan, random);
      const std::vector<Outcome> outcomes = Observe(reports, 2 * taken, plan, loss, contrast);
      const std::scoped_lock lock(mutex);
      for (size_t row = 0; row < outcomes.size(); ++row) ++counts[row % 2][outcomes[row]];
      result.malformed += std::ranges::count_if(outcomes, IsMalformed);
      drawn += taken;
    };
    const uint64_t batches = (count + batch - 1) / batch;
    ParallelFor(threads, batches, work,
                [&] { poll(std::min(1.0, static_cast<double>(drawn) / (2.0 * trials))); });
    first_stream += batches;
    return counts;
  };

  const std::vector<Contrast> contrasts = ChooseContrasts(plan);
  std::vector<double> promises;
  promises.reserve(contrasts.size());
  for (const Contrast& contrast : contrasts) {
    promises.push_back(BestEvent(simulate(contrast, trials / 2 / contrasts.size() + 1)).promise);
  }
  const Contrast& chosen = contrasts[std::ranges::max_element(promises) - promises.begin()];
  const Event event = BestEvent(simulate(chosen, trials / 2 + 1));

  const OutcomeCounts counts = simulate(chosen, trials);
  for (const size_t outcome : event.outcomes) {
    result.counts.likelier += counts[event.who][outcome];
    result.counts.rarer += counts[1 - event.who][outcome];
  }
  return result;
}

}  // namespace twofold

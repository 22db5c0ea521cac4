#include "inspect/experiment/experiment.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <exception>
#include <mutex>
#include <thread>

#include "base/message.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "inspect/evaluate/figures.h"
#include "inspect/evaluate/table_pair.h"
#include "inspect/experiment/population.h"
#include "inspect/experiment/release_codes.h"
#include "privacy/mechanism/accounting.h"
#include "schema/schema_io.h"
#include "steps/plan/make_plan.h"

namespace twofold {
namespace {

constexpr std::array<size_t, 6> kPapersSizes = {1000, 2000, 4000, 8000, 16'000, 30'000};
constexpr size_t kPapersRuns = 10;
constexpr size_t kMostRuns = 1000;
constexpr size_t kMostRowsHeld = 300'000;

/// The releases that an arm makes, each from the output of the one before.
using Stages = std::vector<std::shared_ptr<const Plan>>;

Stages StagesOf(const Arm& arm, const Schema& schema) {
  const auto plan = [&](double epsilon, std::optional<double> split) {
    return std::make_shared<const Plan>(MakePlan(
        schema,
        {.column_epsilon = epsilon, .method = arm.method, .split = split, .trust = arm.trust}));
  };
  if (arm.chained) return {plan(arm.epsilon1, {}), plan(arm.epsilon2, {})};
  const double total = arm.epsilon1 + arm.epsilon2;
  return {plan(total, arm.epsilon2 > 0 ? std::optional(arm.epsilon1 / total) : std::nullopt)};
}

double ActualEpsilon(const Stages& stages) {
  const Plan& plan = *stages[0];
  if (stages.size() == 1) return RoundUp(std::ranges::max(ColumnLosses(plan, PlainStrategy(plan))));
  long double worst = 0;
  for (size_t q = 0; q < plan.questions.size(); ++q) {
    // The product of two uniform perturbations is another.
    const Channel& first = plan.questions[q].channel;
    const Channel& second = stages[1]->questions[q].channel;
    const double keep = first.hit() * second.hit() + (1 - first.hit()) * second.stray();
    worst = std::max<long double>(worst, std::log(keep * (first.size - 1) / (1 - keep)));
  }
  return RoundUp(worst);
}

CodedTable AsCodedTable(CodeBatch codes, const Schema& schema) {
  CodedTable table;
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    table.sizes.push_back(schema.columns[c].size());
    table.columns.emplace_back(std::move(codes.columns[c]));
  }
  return table;
}

/// Lets releases on any thread learn that the work was stopped, although only the thread that made
/// this may `poll`. Their warnings are of no interest.
class SharedPoll : public Monitor {
 public:
  explicit SharedPoll(std::function<void()> poll) : poll_(std::move(poll)) {}

  void Progress(std::string_view /*stage*/, uint64_t /*done*/, uint64_t /*total*/) override {
    const std::lock_guard lock(mutex_);
    try {
      if (!stop_ && std::this_thread::get_id() == owner_) poll_();
    } catch (...) {
      stop_ = std::current_exception();
    }
    if (stop_) std::rethrow_exception(stop_);
  }

 private:
  std::function<void()> poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::exception_ptr stop_;
};

Scores ReleaseAndScore(CodeBatch rows, const Stages& stages, Monitor& monitor) {
  const Schema& schema = stages[0]->schema;
  const CodedTable original = AsCodedTable(rows, schema);
  for (const auto& plan : stages) rows = ReleaseCodes(rows, plan, Key::Fresh(), monitor);
  const CodedTable released = AsCodedTable(std::move(rows), schema);

  Scores scores;
  const size_t columns = schema.columns.size();
  for (size_t c = 0; c < columns; ++c) {
    const Histogram before = CountValues(original, c);
    const Histogram after = CountValues(released, c);
    scores.kl += KlDivergence(before, after) / static_cast<double>(columns);
    scores.kl_normal += NormalKl(before, after) / static_cast<double>(columns);
  }
  if (columns == 1) return scores;
  const Groups pairs = ChooseGroups(std::vector(columns, true), 2);
  scores.tvd2 = Mean(Distances(original, std::array{&released}, pairs.chosen, 1)[0]);
  return scores;
}

std::vector<size_t> SizesFor(size_t rows, Monitor& monitor) {
  std::vector<size_t> sizes(kPapersSizes.begin(), std::ranges::upper_bound(kPapersSizes, rows));
  if (!sizes.empty()) return sizes;
  Note(monitor, "the paper starts at 1,000 rows, so the table's {} are the only size.",
       Counted(rows, "row"));
  return {rows};
}

}  // namespace

std::string Arm::name() const {
  return std::string(chained ? "chained" : trust == Trust::kCurator ? Name(trust) : Name(method));
}

std::string Arm::group() const {
  return epsilon2 > 0 ? fmt::format("({}, {})", epsilon1, epsilon2) : "";
}

std::vector<double> Experiment::Runs(size_t arm, size_t size, double Scores::* figure) const {
  std::vector<double> values;
  for (const Scores& run : scores[arm][size]) values.push_back(run.*figure);
  return values;
}

Experiment RunExperiment(const TableSource& source, const ExperimentOptions& options,
                         Monitor& monitor) {
  const size_t runs = options.runs.value_or(kPapersRuns);
  if (runs < 2 || runs > kMostRuns)
    FailUsage("{} must be from 2 to {}.", Option("runs"), kMostRuns);
  const size_t threads = ThreadCount(options.threads);
  const Key sampling = Key::Fresh();
  RandomStream reservoir(sampling.Derive("reservoir"));
  const Population population = ReadPopulation(
      source, SchemaOfOriginal(source, options.schema, options.roles, threads, monitor),
      kMostRowsHeld, reservoir, monitor);

  Experiment experiment{.columns = population.schema.columns.size(),
                        .sizes = SizesFor(population.codes.rows, monitor),
                        .runs = runs};
  const size_t sizes = experiment.sizes.size();
  std::array<Stages, kArms.size()> stages;
  for (size_t arm = 0; arm < kArms.size(); ++arm) {
    monitor.Progress("Planning", arm, kArms.size());
    stages[arm] = StagesOf(kArms[arm], population.schema);
    experiment.epsilon_actual[arm] = ActualEpsilon(stages[arm]);
    experiment.scores[arm].assign(sizes, std::vector<Scores>(runs));
  }

  const size_t count = runs * sizes * kArms.size();
  std::atomic<size_t> done = 0;
  SharedPoll shared([&] { monitor.Progress("Releasing", done, count); });
  const auto work = [&](size_t item) {
    const size_t arm = item % kArms.size();
    const size_t draw = item / kArms.size();
    RandomStream random(sampling, draw);
    experiment.scores[arm][draw % sizes][draw / sizes] = ReleaseAndScore(
        DrawRows(population.codes, experiment.sizes[draw % sizes], random), stages[arm], shared);
    ++done;
  };
  ParallelFor(threads, count, work, [&] { shared.Progress("", 0, 0); });
  return experiment;
}

}  // namespace twofold

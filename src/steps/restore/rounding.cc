#include "steps/restore/rounding.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "steps/fit/tuning.h"
#include "steps/restore/posterior.h"
#include "steps/restore/rounding_loops.h"

namespace twofold {
namespace {

using Context = Rounding::Context;

// These were chosen with `bench/accuracy`. The errors change little within a factor of two of each.
constexpr float kPower = 0.2F;
constexpr size_t kSweeps = 6;
constexpr float kGain = 0.5F;
/// Raking adds this to both sides of each ratio, so that it does not chase nearly empty cells.
constexpr float kSlack = 0.3F;

// These bound the time and the memory. A larger table has too few people in each cell to matter.
constexpr size_t kMostContexts = 64;
constexpr size_t kMostCellsInTable = 16'384;
constexpr size_t kMostRakedValues = 256;
constexpr double kMostProducts = 2e11;

size_t Padded(size_t values) { return (values + kValueStep - 1) / kValueStep * kValueStep; }

/// Draws in proportion to `weights`.
Code Pick(std::span<const float> weights, RandomStream& random) {
  float point = static_cast<float>(random.Uniform()) * std::reduce(weights.begin(), weights.end());
  size_t drawn = 0;
  while (drawn + 1 < weights.size() && (point -= weights[drawn]) >= 0) ++drawn;
  return static_cast<Code>(drawn);
}

/// The step for the last of `columns`.
Rounding::Step StepFor(const Plan& plan, std::span<const size_t> columns) {
  Rounding::Step step{.column = columns.back(), .measured = {{}}};
  const std::span<const size_t> before = columns.first(columns.size() - 1);
  const size_t values = plan.schema.columns[step.column].size();
  const auto is_full = [&] { return step.measured.size() + step.others.size() >= kMostContexts; };
  const auto add = [&](std::vector<Context>& tables, Context context) {
    if (is_full() || Measurement{context}.Cells(plan.schema) * Padded(values) > kMostCellsInTable)
      return false;
    tables.push_back(std::move(context));
    return true;
  };

  bool whole = true;
  for (const Measurement& table : plan.measurements) {
    const auto in_table = [&](size_t c) { return std::ranges::count(table.columns, c) > 0; };
    if (table.columns.size() < 3 || !in_table(step.column)) continue;
    Context rest;
    std::ranges::copy_if(before, std::back_inserter(rest), in_table);
    if (rest.size() == 2) whole &= add(step.measured, std::move(rest));
  }
  for (const size_t c : std::views::reverse(before)) whole &= add(step.measured, {c});
  for (size_t j = before.size(); j-- > 0 && !is_full();) {
    for (size_t i = j; i-- > 0;) {
      const Context pair = {before[i], before[j]};
      if (std::ranges::count(step.measured, pair) == 0) add(step.others, pair);
    }
  }
  // Smoothing would also weaken a relation that has no table here to bring it back.
  if (values <= kMostRakedValues && before.size() > 1 && whole) step.power = kPower;
  return step;
}

/// The people of one batch, while their columns are drawn.
class Batch {
 public:
  Batch(const Tables& tables, const Reports& reports, CodeBatch& codes)
      : tables_(tables),
        kept_(reports.kept_codes),
        codes_(codes),
        zeros_(codes.rows),
        classes_(codes.rows * tables.lanes) {
    for (Posteriors tile(tables, reports); tile.Next();) {
      for (size_t person = tile.first(); person < tile.last(); ++person) {
        const std::span given(tile.Of(person), tables.lanes);
        const float scale = 1 / std::reduce(given.begin(), given.end());
        std::ranges::transform(given, ClassesOf(person), [=](float mass) { return mass * scale; });
      }
    }
  }

  /// Notes what the mixture expects of a context. It must come before the first draw.
  void Expect(const Context& context) {
    const auto [entry, added] = given_kept_.try_emplace(KeptIn(context));
    if (!added) return;
    Grid& masses = entry->second = GridOf(entry->first, tables_.lanes);
    for (size_t person = 0; person < codes_.rows; ++person) {
      float* row = masses.RowOf(person);
      std::transform(row, row + tables_.lanes, ClassesOf(person), row, std::plus());
    }
  }

  void Draw(const Rounding::Step& step, RandomStream& random) {
    const size_t values = SizeOf(step.column);
    const size_t padded = Padded(values);
    if (step.power) Smooth(step, padded);
    std::vector<Grid> debts;
    debts.reserve(step.measured.size() + step.others.size());
    for (const Context& context : step.measured) debts.push_back(GridOf(context, padded));
    for (const Context& context : step.others) debts.push_back(GridOf(context, padded));
    Aligned<float> one(padded);
    for (size_t person = 0; person < codes_.rows; ++person) {
      const std::span chances(step.power ? &chances_[person * padded] : one.data(), padded);
      if (!step.power) PredictValues(tables_, step.column, ClassesOf(person), chances.data());
      LeanChances(chances, person, kGain, debts);
      const Code value = codes_.columns[step.column][person] = Pick(chances.first(values), random);
      for (Grid& table : debts) table.RowOf(person)[value] -= 1;
      ObserveValue(tables_, step.column, value, ClassesOf(person));
    }
  }

  /// The distribution of a person's class, given their kept cells and the values drawn so far.
  float* ClassesOf(size_t person) { return &classes_[person * tables_.lanes]; }

 private:
  [[nodiscard]] size_t SizeOf(size_t c) const { return tables_.plan.schema.columns[c].size(); }
  [[nodiscard]] bool IsKept(size_t c) const {
    return !tables_.plan.schema.columns[c].is_protected();
  }
  [[nodiscard]] const Code* CodesOf(size_t c) const {
    return (IsKept(c) ? kept_ : codes_).columns[c].data();
  }

  [[nodiscard]] Context KeptIn(Context context) const {
    std::erase_if(context, [&](size_t c) { return !IsKept(c); });
    return context;
  }

  [[nodiscard]] Grid GridOf(const Context& context, size_t width) const {
    Grid grid{zeros_.data(), 0, zeros_.data(), 0};
    for (const size_t c : std::views::reverse(context)) {
      grid = {CodesOf(c), width, grid.first, grid.first_stride};
      width *= SizeOf(c);
    }
    grid.cells.resize(width);
    return grid;
  }

  /// How many of the people with each pair of codes of `context` should get each value.
  [[nodiscard]] Grid Targets(const Context& context, size_t column, size_t padded) const {
    Grid targets = GridOf(context, padded);
    std::vector<float> people(targets.cells.size() / padded);
    std::vector<size_t> one_of(people.size());
    const Grid rows = GridOf(context, 1);
    for (size_t person = 0; person < codes_.rows; ++person) {
      ++people[rows.PlaceOf(person)];
      one_of[rows.PlaceOf(person)] = person;
    }
    const Grid& masses = given_kept_.at(KeptIn(context));
    Aligned<float> classes(tables_.lanes);
    for (size_t row = 0; row < people.size(); ++row) {
      if (people[row] == 0) continue;
      std::copy_n(&masses.cells[masses.PlaceOf(one_of[row])], classes.size(), classes.data());
      for (const size_t c : context) {
        if (!IsKept(c)) ObserveValue(tables_, c, CodesOf(c)[one_of[row]], classes.data());
      }
      const float scale = people[row] / std::reduce(classes.begin(), classes.end());
      for (float& mass : classes) mass *= scale;
      PredictValues(tables_, column, classes.data(), &targets.cells[row * padded]);
    }
    return targets;
  }

  void Smooth(const Rounding::Step& step, size_t padded) {
    chances_.assign(codes_.rows * padded, 0);
    for (size_t person = 0; person < codes_.rows; ++person) {
      PredictValues(tables_, step.column, ClassesOf(person), &chances_[person * padded]);
    }
    RaiseChances(chances_, *step.power);
    std::vector<Grid> targets;
    targets.reserve(step.measured.size());
    for (const Context& context : step.measured)
      targets.push_back(Targets(context, step.column, padded));

    // The first factors undo what the power did to the column's own shares.
    Grid factors = targets[0];
    RaiseChances(factors.cells, 1 - *step.power);
    for (size_t turn = 0; turn <= kSweeps * targets.size(); ++turn) {
      const Grid& target = targets[turn % targets.size()];
      Grid sums = target;
      std::ranges::fill(sums.cells, 0);
      RakeChances(chances_, padded, factors, sums);
      for (size_t i = 0; i < sums.cells.size(); ++i) {
        sums.cells[i] = (target.cells[i] + kSlack) / (sums.cells[i] + kSlack);
      }
      factors = std::move(sums);
    }
  }

  const Tables& tables_;
  const CodeBatch& kept_;
  CodeBatch& codes_;
  std::vector<Code> zeros_;
  Aligned<float> classes_;
  /// For up to two kept columns, the expected people of each class who have each pair of codes.
  std::map<Context, Grid> given_kept_;
  /// Everybody's chances, in a step that is smoothed.
  Aligned<float> chances_;
};

}  // namespace

std::optional<Rounding> Rounding::For(const Model& model, const Tables& tables) {
  size_t values = 0;
  for (const Column& column : tables.plan.schema.columns)
    values += column.is_protected() ? column.size() : 0;
  const double products =
      static_cast<double>(model.rows) * static_cast<double>(tables.lanes * values);
  if (!tables.plan.questions.empty() || model.rows > tuning::kLongTable || products > kMostProducts)
    return std::nullopt;
  return Rounding(tables);
}

Rounding::Rounding(const Tables& tables) : tables_(tables) {
  const std::vector<Column>& columns = tables.plan.schema.columns;
  std::vector<size_t> order;
  for (size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].coded() && columns[c].size() > 1) order.push_back(c);
  }
  std::ranges::stable_partition(order, [&](size_t c) { return !columns[c].is_protected(); });
  for (size_t i = 0; i < order.size(); ++i) {
    if (columns[order[i]].is_protected())
      steps_.push_back(StepFor(tables.plan, std::span(order).first(i + 1)));
  }
  // After a smoothed column, the mixture's chances keep the pairs only if they are raked.
  const auto is_raked = [](const Step& step) { return step.power.has_value(); };
  for (Step& step : std::ranges::subrange(std::ranges::find_if(steps_, is_raked), steps_.end())) {
    if (columns[step.column].size() <= kMostRakedValues) step.power = step.power.value_or(1);
  }
  if (order.size() > kMostContexts) {
    for (Step& step : steps_) step.power.reset();
  }
}

void Rounding::Draw(const Reports& reports, RandomStream& random, CodeBatch& codes,
                    std::span<uint16_t> classes) const {
  Batch batch(tables_, reports, codes);
  for (const Step& step : steps_) {
    for (const Context& context : step.measured) {
      if (step.power) batch.Expect(context);
    }
  }
  for (const Step& step : steps_) batch.Draw(step, random);
  for (size_t person = 0; person < codes.rows; ++person) {
    classes[person] = Pick({batch.ClassesOf(person), tables_.classes}, random);
  }
}

}  // namespace twofold

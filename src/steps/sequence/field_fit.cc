#include "steps/sequence/field_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "steps/restore/column_fit.h"

namespace twofold {
namespace {

/// The ridges of the steps are set again before each of these.
constexpr std::array kStoppings = {Stopping{.iterations = 12, .slope = 0.2},
                                   Stopping{.iterations = 25, .gain = 0.5, .slope = 0.2},
                                   Stopping{.iterations = 150, .gain = 0.2, .slope = 0.1}};
/// How large the effect of a step is beforehand. Chosen with `bench/linked.py`.
constexpr double kSpreadOfValues = 3;
constexpr double kSpreadOfPlaces = 0.7;
constexpr size_t kParts = 2;
constexpr size_t kMostBalanced = 24;

/// Joins neighbouring gaps in which nobody was seen. Apart, each would keep the people that its
/// noise invents, and a few far gaps blur a close relation.
void JoinUnseenGaps(const Step& step, FitTerm& term) {
  constexpr double kSeenSigmas = 3;
  constexpr size_t kMostJoined = 8;
  std::vector<TermTable::Cell>& cells = term.table.cells;
  const auto is_seen = [&](size_t i) {
    return cells[i].measured > kSeenSigmas * std::sqrt(cells[i].noise);
  };
  std::vector<uint32_t> into(cells.size());
  std::iota(into.begin(), into.end(), 0);
  for (size_t role = 0; role < step.roles; ++role) {
    const size_t first = step.first_cells() + role * step.cells_of_role();
    const size_t last = first + 2 * step.ordered - 2;
    const auto is_far = [&](size_t i) {
      return !is_seen(i) && (i == first || !is_seen(i - 1)) && (i == last || !is_seen(i + 1));
    };
    for (size_t i = first + 1; i <= last; ++i) {
      if (is_far(i) && is_far(i - 1) && i - into[i - 1] < kMostJoined) into[i] = into[i - 1];
    }
  }
  for (size_t i = 0; i < cells.size(); ++i) {
    if (into[i] == i) continue;
    cells[into[i]].measured += cells[i].measured;
    cells[into[i]].noise += cells[i].noise;
  }
  for (uint32_t& cell : term.cells) cell = into[cell];
}

/// A step as a term. Its table ends in the cell of the rows that it does not count.
FitTerm TermOfStep(const TableLayout& layout, size_t field, const Step& step,
                   const FittedModel& model, double units) {
  const size_t place = layout.part.fields[field].place;
  const size_t other = step.kind == Step::Kind::kPlace   ? layout.place_column()
                       : step.kind == Step::Kind::kFirst ? layout.first_column(field)
                                                         : layout.previous_column(field);
  FitTerm term{.given = {other}, .active = true};
  if (step.roles > 1) term.given.insert(term.given.begin(), *layout.part.role);
  const size_t lists = layout.contexts.columns[other].size();
  const auto cell_of = [&](size_t role, size_t list, size_t v) {
    if (v >= step.codes || role >= step.roles) return step.none();
    if (step.kind == Step::Kind::kPrevious && list + 2 >= lists) {
      return list + 2 == lists ? step.CellOfFirst(v) : step.none();
    }
    if (step.kind == Step::Kind::kFirst && list == step.codes) return step.none();
    return step.CellOf(role, step.dense || step.kind == Step::Kind::kPlace ? list : v, v);
  };
  const size_t width = layout.contexts.columns[place].size();
  for (size_t i = 0; i < Measurement{term.given}.Cells(layout.contexts) * width; ++i)
    term.cells.push_back(
        static_cast<uint32_t>(cell_of(i / width / lists, i / width % lists, i % width)));

  term.table.cells.assign(step.none() + 1, {.noise = HUGE_VAL});
  const auto measured = std::ranges::find_if(model.measured, [&](const MeasuredTable& table) {
    return table.columns.size() == 1 && table.columns[0] == step.place;
  });
  for (size_t i = 0; measured != model.measured.end() && i < step.none(); ++i)
    term.table.cells[i] = {.measured = units * measured->shares[i],
                           .noise = units * units * measured->variances[i]};
  // A chain that is not dense counts only the repeats, so their total is not fixed.
  const size_t group = step.kind == Step::Kind::kPlace ? step.codes : step.cells_of_role();
  for (size_t end = step.first_cells();
       measured != model.measured.end() && step.dense && end <= step.none(); end += group)
    term.table.group_ends.push_back(end);
  if (step.coding == Step::Cells::kGaps) JoinUnseenGaps(step, term);
  return term;
}

class FieldFit {
 public:
  FieldFit(const TableLayout& layout, size_t field, const FittedModel& model, double units,
           const Executor& executor)
      : layout_(layout),
        field_(layout.part.fields[field]),
        index_(field),
        model_(model),
        units_(units),
        executor_(executor) {}

  /// Finds the tables to keep, from chains that are not linked yet.
  void Aim(const std::vector<size_t>& known, const FitParts& chains) {
    const std::vector<double>& shares = model_.columns[field_.place].shares;
    const MeasuredTable own{
        {field_.place}, {SingleRuns(shares.size())}, shares, std::vector<double>(shares.size())};
    std::vector<const MeasuredTable*> tables = {&own};
    for (const MeasuredTable& table : model_.measured) {
      const auto is_open = [&](size_t c) { return std::ranges::count(known, c) == 0; };
      if (table.columns.size() > 1 && std::ranges::count_if(table.columns, is_open) == 1 &&
          std::ranges::count(table.columns, field_.place) > 0 && tables.size() < kMostTerms) {
        tables.push_back(&table);
      }
    }
    const Held held = ContextsToHold(layout_.contexts, field_.place, known, tables);
    power_ = held.all ? kWeakPower : 1;
    terms_ = HeldTerms(layout_.contexts, tables, held.contexts, units_,
                       units_ / static_cast<double>(model_.rows), power_, chains, executor_);
    held_ = terms_.size();
    std::vector<TermContext> balanced = held.contexts;
    balanced.resize(std::min(held_, kMostBalanced));
    if (!field_.steps.empty()) balanced.push_back({layout_.previous_column(index_)});
    balance_ = {Grids(layout_.contexts, field_.place, balanced),
                kWeakLean / static_cast<float>(balanced.size())};
    for (const Step& step : field_.steps)
      terms_.push_back(TermOfStep(layout_, index_, step, model_, units_));
  }

  /// Without `given_first`, the step from the first row counts no row, and has no effect.
  DrawStep Fit(const FitParts& chains, bool given_first) {
    std::vector<FitTerm*> all;
    all.reserve(terms_.size());
    for (FitTerm& term : terms_) all.push_back(&term);
    for (const auto& part : chains) {
      if (!field_.steps.empty()) static_cast<Chains&>(*part).Link();
    }
    TermPasses passes(layout_.contexts, field_.place, all, chains, executor_, power_);
    for (size_t round = given_first ? 1 : 0; round < kStoppings.size(); ++round) {
      passes.Expect(/*with_variances=*/true);
      for (size_t t = 0; t < terms_.size(); ++t) {
        if (t >= held_) {
          const bool of_places = field_.steps[t - held_].kind == Step::Kind::kPlace;
          AimAtSteps(terms_[t].table, of_places ? kSpreadOfPlaces : kSpreadOfValues);
        }
        GuessCurvatures(terms_[t].table);
      }
      passes.Fit(kStoppings[round]);
    }
    Regression regression{field_.place, {}, power_};
    for (const FitTerm& term : terms_) regression.terms.push_back(term.Fitted());
    return {{layout_.contexts, regression}, balance_};
  }

 private:
  const TableLayout& layout_;
  const Record::Field& field_;
  size_t index_;
  const FittedModel& model_;
  double units_;
  const Executor& executor_;
  float power_ = 1;
  /// So many that are held, and then the steps.
  std::vector<FitTerm> terms_;
  size_t held_ = 0;
  Balance balance_;
};

}  // namespace

FieldDraw FitField(const TableLayout& layout, size_t field, const FittedModel& model, double units,
                   RowDraw& rows, RandomStream& random, const Executor& executor) {
  FieldFit fit(layout, field, model, units, executor);
  rows.Hold(field);
  FitParts chains = rows.MakeChains(kParts);
  fit.Aim(rows.KnownColumns(), chains);
  FieldDraw draw{.all = fit.Fit(chains, /*given_first=*/false)};
  if (rows.NeedsFirst(field)) {
    rows.DrawFirst(chains, draw.all, random);
    chains = rows.MakeChains(kParts);
    draw.first = std::exchange(draw.all, fit.Fit(chains, /*given_first=*/true));
  }
  rows.Draw(chains, draw.all, random);
  return draw;
}

}  // namespace twofold

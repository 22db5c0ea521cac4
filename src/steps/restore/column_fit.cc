#include "steps/restore/column_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "steps/restore/term_passes.h"

namespace twofold {
namespace {

/// The ridges are set, and the effects fitted, so many times.
constexpr int kRounds = 2;
constexpr Stopping kRoundStopping = {.iterations = 25, .gain = 0.5, .slope = 0.2};
/// A weakened mixture starts far from its targets, so the curvatures are taken again on the way.
constexpr std::array kWeakStoppings = {Stopping{.iterations = 8, .slope = 0.2},
                                       Stopping{.iterations = 40, .gain = 0.5, .slope = 0.2}};

/// A table is fitted if it would move by more than this part of what chance moves it by. The bar is
/// lower where the table is fitted in any case.
constexpr double kWorthFitting = 0.75;
constexpr double kWorthMoving = 0.25;

/// A term on every code of its columns, without a measurement.
FitTerm FineTerm(const Schema& schema, const TermContext& given, size_t column) {
  const size_t width = schema.columns[column].size();
  FitTerm term{.given = given, .table = {width}, .active = true};
  term.cells.resize(Measurement{given}.Cells(schema) * width);
  std::iota(term.cells.begin(), term.cells.end(), 0);
  term.table.cells.resize(term.cells.size());
  return term;
}

/// The terms of a column's measured tables, of which the first is its own.
class MeasuredTerms {
 public:
  /// Fits the column's own shares, since the other tables take their margins from them.
  MeasuredTerms(const Schema& schema, std::span<const MeasuredTable* const> tables, double units,
                double scale, const FitParts& people, const Executor& executor)
      : schema_(schema),
        column_(tables[0]->columns[0]),
        scale_(scale),
        people_(people),
        executor_(executor) {
    terms.reserve(tables.size());
    for (const MeasuredTable* table : tables) terms.push_back(FitTerm::Of(*table, column_, units));
    terms[0].active = true;
    ShiftOwnShares();
    TermPasses alone = Passes(/*all=*/false);
    alone.Expect(/*with_variances=*/true);
    AimAtShares(terms[0].table);
    alone.Fit(kRoundStopping);
  }

  /// Sets the other targets, and makes each term active that would move by more than `worth`.
  bool Aim(double worth) {
    if (terms.size() == 1) return false;
    Passes(/*all=*/true).Expect(/*with_variances=*/true);
    bool moves = false;
    for (FitTerm& term : std::span(terms).subspan(1)) {
      if (AimAtRelation(term.table, scale_) > worth) moves = term.active = true;
    }
    return moves;
  }

  TermPasses Passes(bool all) {
    std::vector<FitTerm*> chosen;
    for (FitTerm& term : terms) {
      if (all || term.active) chosen.push_back(&term);
    }
    return {schema_, column_, chosen, people_, executor_};
  }

  std::vector<FitTerm> terms;

 private:
  /// Where the table breaks a rule, the column cannot keep its shares but at the cost of the people
  /// who obey it. So those who break it change the shares, as the table with the most of them
  /// tells.
  void ShiftOwnShares() {
    Passes(/*all=*/true).Expect(/*with_variances=*/false);
    std::vector<double> most = {0};
    double most_lost = 0;
    for (const FitTerm& term : std::span(terms).subspan(1)) {
      if (term.table.width < terms[0].table.width) continue;
      std::vector<double> shift = ShiftByRules(term.table);
      // A value that nobody can have, as "no row" among rows, breaks no rule between two columns.
      double lost = 0;
      for (size_t v = 0; v < terms[0].table.width; ++v) {
        if (terms[0].table.cells[v].expected > 0) lost = std::max(lost, -shift[v]);
      }
      if (lost > most_lost) {
        most_lost = lost;
        most = std::move(shift);
      }
    }
    for (size_t v = 0; v < most.size(); ++v) terms[0].table.cells[v].measured += most[v];
  }

  const Schema& schema_;
  size_t column_;
  double scale_;
  const FitParts& people_;
  const Executor& executor_;
};

std::vector<FitTerm*> AllOf(std::vector<FitTerm>& terms) {
  std::vector<FitTerm*> all;
  all.reserve(terms.size());
  for (FitTerm& term : terms) all.push_back(&term);
  return all;
}

}  // namespace

Held ContextsToHold(const Schema& schema, size_t column, std::span<const size_t> known,
                    std::span<const MeasuredTable* const> tables) {
  constexpr size_t kMostHeldCells = 100'000;
  Held held;
  size_t cells = 0;
  const auto add = [&](TermContext context) {
    const size_t own = Measurement{context}.Cells(schema) * schema.columns[column].size();
    const bool fits = held.contexts.size() < kMostTerms && cells + own <= kMostHeldCells;
    held.all &= fits;
    if (fits) held.contexts.push_back(std::move(context));
    if (fits) cells += own;
  };
  add({});
  for (size_t i = known.size(); i-- > 0;) {
    if (schema.columns[known[i]].size() > 1) add({known[i]});
    if (held.contexts.size() == kMostTerms && !held.all) break;
  }
  for (const MeasuredTable* table : tables) {
    TermContext others = table->columns;
    std::erase(others, column);
    if (others.size() == 2) add(std::move(others));
  }
  return held;
}

std::vector<FitTerm> HeldTerms(const Schema& schema, std::span<const MeasuredTable* const> tables,
                               std::span<const TermContext> hold, double units, double scale,
                               float power, const FitParts& people, const Executor& executor) {
  const size_t column = tables[0]->columns[0];
  MeasuredTerms measured(schema, tables, units, scale, people, executor);
  measured.Aim(kWorthMoving);
  std::vector<FitTerm> terms;
  terms.reserve(hold.size());
  for (const TermContext& given : hold) terms.push_back(FineTerm(schema, given, column));
  std::vector<TermTable::Cell>& own = terms[0].table.cells;
  own = measured.terms[0].table.cells;
  TermPasses(schema, column, AllOf(terms), people, executor).Expect(/*with_variances=*/true);
  for (FitTerm& term : terms) {
    AimAtExpected(term.table);
    for (const FitTerm& coarse : std::span(measured.terms).subspan(1)) {
      if (coarse.active && coarse.given == term.given)
        AimLike(coarse.table, coarse.cells, term.table);
    }
  }
  // The first effects undo what the power does to the column's own shares.
  const double all = PeopleIn(people) + 1e-9;
  for (TermTable::Cell& cell : own)
    cell.effect = power * cell.effect + (1 - power) * std::log(cell.expected / all + 1e-9);
  return terms;
}

Regression FitColumn(const Schema& schema, std::span<const MeasuredTable* const> tables,
                     std::span<const TermContext> hold, uint64_t rows, const FitParts& people,
                     const Executor& executor) {
  Regression regression{tables[0]->columns[0]};
  if (schema.columns[regression.column].size() == 1) return regression;
  const double fitted = PeopleIn(people);
  const double scale = fitted / static_cast<double>(rows);
  std::vector<FitTerm> terms;
  if (hold.empty()) {
    MeasuredTerms measured(schema, tables, fitted, scale, people, executor);
    for (int round = 0; round < kRounds && measured.Aim(kWorthFitting); ++round)
      measured.Passes(/*all=*/false).Fit(kRoundStopping);
    terms = std::move(measured.terms);
  } else {
    regression.power = kWeakPower;
    terms = HeldTerms(schema, tables, hold, fitted, scale, kWeakPower, people, executor);
    TermPasses passes(schema, regression.column, AllOf(terms), people, executor, kWeakPower);
    for (const Stopping& stopping : kWeakStoppings) {
      passes.Expect(/*with_variances=*/true);
      for (FitTerm& term : terms) GuessCurvatures(term.table);
      passes.Fit(stopping);
    }
  }
  for (const FitTerm& term : terms) {
    if (term.active) regression.terms.push_back(term.Fitted());
  }
  return regression;
}

}  // namespace twofold

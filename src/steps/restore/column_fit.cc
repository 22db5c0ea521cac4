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
constexpr float kWeakPower = 0.2F;

/// A table is fitted if it would move by more than this part of what chance moves it by. The bar is
/// lower where the table is fitted in any case.
constexpr double kWorthFitting = 0.75;
constexpr double kWorthMoving = 0.25;

/// A term on every code of its columns, without a measurement.
FitTerm FineTerm(const Schema& schema, const Context& given, size_t column) {
  const size_t width = schema.columns[column].size();
  FitTerm term{.given = given, .table = {width}, .active = true};
  term.cells.resize(Measurement{given}.Cells(schema) * width);
  std::iota(term.cells.begin(), term.cells.end(), 0);
  term.table.cells.resize(term.cells.size());
  return term;
}

/// Terms on the contexts to `hold`, fitted with the mixture weakened. They give the tables that the
/// whole mixture gives, each moved as its active term among the `measured` ones would move it.
std::vector<FitTerm> Weakened(const Schema& schema, size_t column, std::span<const Context> hold,
                              const std::vector<FitTerm>& measured, const FitParts& people,
                              const Effort& effort) {
  std::vector<FitTerm> terms;
  std::vector<FitTerm*> all;
  terms.reserve(hold.size());
  all.reserve(hold.size());
  for (const Context& given : hold)
    all.push_back(&terms.emplace_back(FineTerm(schema, given, column)));
  std::vector<TermTable::Cell>& own = terms[0].table.cells;
  own = measured[0].table.cells;
  TermPasses(schema, column, all, people, effort).Expect(/*with_variances=*/true);
  for (FitTerm& term : terms) {
    AimAtExpected(term.table);
    for (const FitTerm& coarse : std::span(measured).subspan(1)) {
      if (coarse.active && coarse.given == term.given)
        AimLike(coarse.table, coarse.cells, term.table);
    }
  }
  // The first effects undo what the power does to the column's own shares.
  for (TermTable::Cell& cell : own)
    cell.effect = kWeakPower * cell.effect +
                  (1 - kWeakPower) * std::log(cell.expected / PeopleIn(people) + 1e-9);
  TermPasses passes(schema, column, all, people, effort, kWeakPower);
  for (const Stopping& stopping : kWeakStoppings) {
    passes.Expect(/*with_variances=*/true);
    for (FitTerm& term : terms) GuessCurvatures(term.table);
    passes.Fit(stopping);
  }
  return terms;
}

}  // namespace

Regression FitColumn(const Schema& schema, std::span<const MeasuredTable* const> tables,
                     std::span<const Context> hold, uint64_t rows, const FitParts& people,
                     const Effort& effort) {
  Regression regression{tables[0]->columns[0]};
  if (schema.columns[regression.column].size() == 1) return regression;
  const double fitted = PeopleIn(people);
  std::vector<FitTerm> terms;
  terms.reserve(tables.size());
  for (const MeasuredTable* table : tables)
    terms.push_back(FitTerm::Of(*table, regression.column, fitted));
  const auto passes = [&](bool all) {
    std::vector<FitTerm*> chosen;
    for (FitTerm& term : terms) {
      if (all || term.active) chosen.push_back(&term);
    }
    return TermPasses(schema, regression.column, chosen, people, effort);
  };
  const auto aim = [&](double worth) {
    passes(/*all=*/true).Expect(/*with_variances=*/true);
    bool moves = false;
    for (FitTerm& term : std::span(terms).subspan(1)) {
      if (AimAtRelation(term.table, fitted / static_cast<double>(rows)) > worth)
        moves = term.active = true;
    }
    return moves;
  };

  // The column's own shares come first, since the other tables take their margins from them.
  terms[0].active = true;
  TermPasses alone = passes(/*all=*/false);
  alone.Expect(/*with_variances=*/true);
  AimAtShares(terms[0].table);
  alone.Fit(kRoundStopping);
  if (hold.empty()) {
    for (int round = 0; round < kRounds && terms.size() > 1 && aim(kWorthFitting); ++round)
      passes(/*all=*/false).Fit(kRoundStopping);
  } else {
    aim(kWorthMoving);
    terms = Weakened(schema, regression.column, hold, terms, people, effort);
    regression.power = kWeakPower;
  }
  for (const FitTerm& term : terms) {
    if (term.active) regression.terms.push_back(term.Fitted());
  }
  return regression;
}

}  // namespace twofold

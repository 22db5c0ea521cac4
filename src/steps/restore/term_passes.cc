#include "steps/restore/term_passes.h"

#include <algorithm>

namespace twofold {

FitTerm FitTerm::Of(const MeasuredTable& measured, size_t column, double people) {
  const size_t place = std::ranges::find(measured.columns, column) - measured.columns.begin();
  FitTerm term{.given = measured.columns};
  std::erase(term.given, column);
  std::vector<Runs> runs = measured.runs;
  const auto own = runs.begin() + static_cast<ptrdiff_t>(place);
  std::rotate(own, own + 1, runs.end());
  term.cells = JoinedCells(runs);

  const size_t width = term.table.width = RunCount(runs.back());
  size_t after = 1;
  for (size_t k = place + 1; k < runs.size(); ++k) after *= RunCount(measured.runs[k]);
  term.table.cells.resize(measured.shares.size());
  for (size_t i = 0; i < measured.shares.size(); ++i) {
    const size_t row = i / (width * after) * after + i % after;
    term.table.cells[row * width + i / after % width] = {
        .measured = people * measured.shares[i], .noise = people * people * measured.variances[i]};
  }
  return term;
}

Regression::Term FitTerm::Fitted() const {
  Regression::Term term{given};
  term.effects.reserve(cells.size());
  for (const uint32_t cell : cells)
    term.effects.push_back(static_cast<float>(table.cells[cell].effect));
  return term;
}

TermPasses::TermPasses(const Schema& schema, size_t column, std::vector<FitTerm*> terms,
                       const FitParts& people, const Executor& executor, float power)
    : terms_(std::move(terms)),
      people_(people),
      executor_(executor),
      power_(power),
      sums_(people.size()) {
  std::vector<TermContext> contexts;
  contexts.reserve(terms_.size());
  for (const FitTerm* term : terms_) contexts.push_back(term->given);
  // Each pass also goes through the lists of the joined tables, so they must be far fewer than
  // rows.
  constexpr size_t kRowsForList = 24;
  grids_ = Grids(schema, column, contexts, people[0]->rows() / kRowsForList);
  const size_t size = schema.columns[column].size();
  for (size_t t = 0; t < terms_.size(); ++t) {
    for (size_t i = 0; i < terms_[t]->cells.size(); ++i) {
      links_.emplace_back(grids_.start(t) + i / size * Padded(size) + i % size,
                          &terms_[t]->table.cells[terms_[t]->cells[i]]);
    }
    for (TermTable::Cell& cell : terms_[t]->table.cells) cells_.push_back(&cell);
  }
  effects_.resize(grids_.size());
  executor.ForEach(people.size(), [&](size_t i) { people[i]->Locate(grids_); });
}

double TermPasses::Expect(bool with_variances) {
  for (const auto& [place, cell] : links_) effects_[place] = static_cast<float>(cell->effect);
  grids_.Spread(effects_.data());
  const auto pass = [&](size_t i) {
    Sums& sums = sums_[i];
    sums.expected.assign(effects_.size(), 0);
    sums.variances.assign(with_variances ? effects_.size() : 0, 0);
    sums.logarithm = people_[i]->Expect(power_, effects_.data(), sums.expected.data(),
                                        with_variances ? sums.variances.data() : nullptr);
    grids_.Collect(sums.expected.data());
    if (with_variances) grids_.Collect(sums.variances.data());
  };
  // With a fixed set of parts for each thread, a part tends to stay in one core's cache.
  const size_t sets = std::min(executor_.threads, people_.size());
  executor_.ForEach(sets, [&](size_t set) {
    for (size_t i = set; i < people_.size(); i += sets) pass(i);
  });
  for (TermTable::Cell* cell : cells_) {
    cell->expected = 0;
    if (with_variances) cell->variance = 0;
  }
  double logarithm = 0;
  for (const Sums& sums : sums_) {
    logarithm += sums.logarithm;
    for (const auto& [place, cell] : links_) {
      cell->expected += sums.expected[place];
      if (with_variances) cell->variance += sums.variances[place];
    }
  }
  return logarithm;
}

void TermPasses::Fit(Stopping stopping) {
  // Each table holds the column's own shares too, which would make the search slow. So it moves
  // along axes that leave those shares as they are: the `part` of an effect that a value would feel
  // on the whole comes off that value's own effect.
  struct Shared {
    size_t cell;
    size_t value;
    double part;
  };
  constexpr double kMostShared = 0.8;
  std::vector<Shared> shares;
  std::vector<double> point;
  std::vector<double> curvature;
  for (const FitTerm* term : terms_) {
    const TermTable& table = term->table;
    const bool relates = term != terms_[0] && table.width > 0;
    std::vector<double> totals(table.width, 1e-9);
    for (size_t i = 0; relates && i < table.cells.size(); ++i)
      totals[i % table.width] += table.cells[i].curvature;
    const auto part = [&](size_t i) {
      return relates ? table.cells[i].variance / totals[i % table.width] : 0;
    };
    for (size_t v = 0; relates && v < terms_[0]->table.width; ++v) {
      for (size_t i = term->cells[v]; i < table.cells.size(); i += table.width)
        shares.push_back({point.size() + i, v, part(i)});
    }
    for (size_t i = 0; i < table.cells.size(); ++i) {
      point.push_back(table.cells[i].effect);
      curvature.push_back(table.cells[i].curvature -
                          kMostShared * part(i) * table.cells[i].variance);
    }
  }
  for (const auto [cell, value, part] : shares) point[value] += part * point[cell];
  const auto move_to = [&](std::span<const double> at) {
    for (size_t i = 0; i < at.size(); ++i) cells_[i]->effect = at[i];
    for (const auto [cell, value, part] : shares) cells_[value]->effect -= part * at[cell];
  };
  const auto objective = [&](std::span<const double> at, std::span<double> gradient) {
    move_to(at);
    double loss = Expect(/*with_variances=*/false);
    for (size_t i = 0; i < at.size(); ++i) {
      const TermTable::Cell& cell = *cells_[i];
      loss += cell.effect * (cell.ridge * cell.effect / 2 - cell.target);
      gradient[i] = cell.expected + cell.ridge * cell.effect - cell.target;
    }
    for (const auto [cell, value, part] : shares) gradient[cell] -= part * gradient[value];
    return loss;
  };
  Minimize(objective, curvature, stopping, point);
  move_to(point);
}

}  // namespace twofold

#include "steps/receipt/pair_noise.h"

#include <algorithm>
#include <cmath>

namespace twofold {
namespace {

/// Calls `visit` with each pair of `columns` that is wanted, its cells and its degrees of freedom.
template <typename Visit>
void ForPairsOf(const std::vector<size_t>& columns, const std::vector<size_t>& sizes,
                const std::vector<bool>& wanted, Visit visit) {
  for (const size_t a : columns) {
    for (const size_t b : columns) {
      if (a >= b || !wanted[a] || !wanted[b]) continue;
      const size_t height = sizes[a];
      const size_t width = sizes[b];
      visit(std::pair(a, b), height * width, static_cast<double>((height - 1) * (width - 1)));
    }
  }
}

/// The probability that a person answers both sources of a crossing.
double RateOf(const Crossing& crossing, const std::vector<double>& rates,
              const std::vector<const Form*>& forms) {
  const auto [one, other] = std::minmax(crossing.first.source, crossing.second.source);
  if (other >= rates.size()) return one < rates.size() ? rates[one] : 1;
  const Form& form = *forms[one];
  return rates[one] * (form.ask - 1) / static_cast<double>(form.questions.size() - 1);
}

}  // namespace

PairNoise::PairNoise(const Plan& plan, const Strategy& strategy, double rows,
                     const std::vector<bool>& wanted)
    : rows_(rows) {
  if (!plan.preset().mixture()) return;
  const std::vector<double> rates = AskingRates(plan);
  std::vector<size_t> sizes(wanted.size());
  std::ranges::transform(plan.schema.columns, sizes.begin(), &Column::size);
  for (size_t q = 0; q < rates.size(); ++q) {
    const Question& question = plan.questions[q];
    ForPairsOf(question.columns, sizes, wanted, [&](auto pair, size_t cells, double free) {
      sources_[pair].push_back({.people = rows * rates[q],
                                .first = NoiseOf(question.channel, cells),
                                .scale = free / static_cast<double>(cells - 1)});
    });
  }
  std::ranges::transform(strategy.runs, sizes.begin(), RunCount);
  for (const Measurement& table : strategy.tables) {
    ForPairsOf(table.columns, sizes, wanted, [&](auto pair, size_t cells, double free) {
      const size_t summed = strategy.Cells(table) / cells;
      const double variance =
          strategy.Variance(table) * static_cast<double>(summed) / (rows * rows);
      sources_[pair].push_back({.scale = variance * free / static_cast<double>(cells)});
    });
  }
  std::vector<const Form*> forms(rates.size());
  for (const Form& form : plan.forms) {
    for (const uint32_t q : form.questions) forms[q] = &form;
  }
  for (Crossing crossing : ChooseCrossings(plan)) {
    if (!wanted[crossing.first.column] || !wanted[crossing.second.column]) continue;
    if (crossing.first.column > crossing.second.column) std::swap(crossing.first, crossing.second);
    sources_[{crossing.first.column, crossing.second.column}].push_back(
        {.people = rows * RateOf(crossing, rates, forms),
         .first = NoiseOf(plan, crossing.first),
         .second = NoiseOf(plan, crossing.second),
         .crossed = true});
  }
}

const std::vector<PairNoise::Source>& PairNoise::SourcesOf(size_t first, size_t second) const {
  const auto found = sources_.find({first, second});
  return found == sources_.end() ? none_ : found->second;
}

double PairNoise::Variance(const std::vector<Source>& sources, double a, double b,
                           double part) const {
  // The truth is that of these very people, so their differences count only where some are unasked.
  const double among_people = a * (1 - a) * b * (1 - b);
  double of_reports = 0;
  double of_tables = 0;
  for (const Source& source : sources) {
    if (source.people == 0) {
      of_tables += 1 / (source.scale * part * part);
    } else {
      of_reports += source.people / (source.crossed
                                         ? source.first.Total(a) * source.second.Total(b)
                                         : source.scale * source.first.Added(a * b) + among_people);
    }
  }
  constexpr double kTiny = 1e-30;
  if (of_reports > 0) of_reports = 1 / std::max(1 / of_reports - among_people / rows_, kTiny);
  return of_reports + of_tables > 0 ? 1 / (of_reports + of_tables) : HUGE_VAL;
}

}  // namespace twofold

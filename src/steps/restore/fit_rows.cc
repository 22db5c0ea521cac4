#include "steps/restore/fit_rows.h"

#include <algorithm>
#include <numeric>

namespace twofold {

FitRows::FitRows(size_t padded, size_t columns)
    : FitRows(padded, columns, std::vector<size_t>(columns)) {
  std::iota(needed_.begin(), needed_.end(), 0);
}

void FitRows::Add(const float* prior, float people, const KnownCodes& known, size_t row) {
  prior_.resize(PaddedRows(rows() + 1) * padded_);
  std::copy_n(prior, padded_, &prior_[rows() * padded_]);
  people_.push_back(people);
  for (const size_t c : needed_) {
    if (known[c] != nullptr) codes_[c].push_back(known[c][row]);
  }
}

double FitRows::people() const { return std::accumulate(people_.begin(), people_.end(), 0.0); }

KnownCodes FitRows::Known() const {
  KnownCodes known;
  known.reserve(codes_.size());
  for (const std::vector<Code>& codes : codes_) known.push_back(codes.data());
  return known;
}

void FitRows::Locate(const Grids& terms) {
  values_ = terms.values();
  const KnownCodes known = Known();
  places_.resize((rows() + kTilePeople - 1) / kTilePeople);
  for (size_t first = 0; first < rows(); first += kTilePeople)
    terms.Locate(known, first, std::min(kTilePeople, rows() - first), places_[first / kTilePeople]);
}

TileChances FitRows::TileAt(size_t first, float power, const float* effects) const {
  return {.rows = std::min(kTilePeople, rows() - first),
          .values = values_,
          .prior = &prior_[first * padded_],
          .power = power,
          .effects = effects,
          .places = places_[first / kTilePeople],
          .people = &people_[first]};
}

double FitRows::Expect(float power, const float* effects, float* expected, float* variances) {
  Aligned<float> chances(kTilePeople * padded_);
  double logarithm = 0;
  for (size_t first = 0; first < rows(); first += kTilePeople) {
    const TileChances tile = TileAt(first, power, effects);
    logarithm += WeighValues(tile, chances.data());
    AddExpected(tile, chances.data(), expected, variances);
  }
  return logarithm;
}

double PeopleIn(const FitParts& parts) {
  double people = 0;
  for (const auto& part : parts) people += part->people();
  return people;
}

}  // namespace twofold

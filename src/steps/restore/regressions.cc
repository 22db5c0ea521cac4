#include "steps/restore/regressions.h"

#include <algorithm>
#include <array>

#include "steps/restore/chances.h"

namespace twofold {
namespace {

std::vector<size_t> OrderOf(std::span<const Regression> regressions) {
  std::vector<size_t> order(regressions.size());
  std::ranges::transform(regressions, order.begin(), &Regression::column);
  return order;
}

std::vector<TermContext> ContextsOf(const Regression& regression) {
  std::vector<TermContext> contexts(regression.terms.size());
  std::ranges::transform(regression.terms, contexts.begin(), &Regression::Term::given);
  return contexts;
}

}  // namespace

RegressionGrids::RegressionGrids(const Schema& schema, const Regression& regression,
                                 size_t joined_lists)
    : power(regression.power),
      terms(schema, regression.column, ContextsOf(regression), joined_lists),
      effects(terms.size()) {
  const size_t size = schema.columns[regression.column].size();
  for (size_t t = 0; t < terms.count(); ++t) {
    const std::vector<float>& given = regression.terms[t].effects;
    for (size_t list = 0; list * size < given.size(); ++list)
      std::copy_n(&given[list * size], size, &effects[terms.start(t) + list * Padded(size)]);
  }
  terms.Spread(effects.data());
}

class Regressions::Tile final : public Model::Predictor {
 public:
  Tile(const Regressions& model, const Reports& reports, size_t first, size_t rows)
      : model_(model),
        first_(first),
        rows_(rows),
        prior_(model.prior_->PredictorOf(reports, first, rows)) {}

  void Predict(size_t column, const KnownCodes& known, float* chances) override {
    PredictPrior(column, known, chances);
    if (!model_.by_column_[column]) {
      return held_.assign(chances, chances + rows_ * Padded(model_.schema_.columns[column].size()));
    }
    WeighValues(ChancesOf(column, known, chances), chances);
  }

  /// Draws from the chances that Predict would give, which is quicker than to write them out.
  /// `scratch` has as much room as they would need, and `values` has room for PaddedRows(rows).
  void Draw(size_t column, const KnownCodes& known, RandomStream& random, float* scratch,
            Code* values) {
    std::array<uint32_t, kTilePeople> bits{};
    random.FillShort(std::as_writable_bytes(std::span(bits).first(rows_)));
    PredictPrior(column, known, scratch);
    DrawIndependently(ChancesOf(column, known, scratch), bits.data(), values);
  }

  void Observe(size_t column, const KnownCodes& known) override {
    held_.clear();
    prior_->Observe(column, known);
  }

 private:
  void PredictPrior(size_t column, const KnownCodes& known, float* prior) {
    if (held_.empty()) {
      prior_->Predict(column, known, prior);
      Mask(column, known, prior);
    } else {
      std::ranges::copy(held_, prior);
    }
  }

  /// Takes the logarithms of `prior`. The result is valid until the thread's next call.
  TileChances ChancesOf(size_t column, const KnownCodes& known, float* prior) const {
    const auto& [power, terms, effects] = *model_.by_column_[column];
    thread_local std::vector<uint32_t> places;
    terms.Locate(known, first_, rows_, places);
    TakeLogarithms({prior, rows_ * Padded(terms.values())});
    return {rows_, terms.values(), prior, power, effects.data(), places};
  }

  void Mask(size_t column, const KnownCodes& known, float* chances) const {
    const std::span<const Masks::Mask> masks = model_.masks_.Of(column);
    if (masks.empty()) return;
    const Schema& schema = model_.schema_;
    const size_t padded = Padded(schema.columns[column].size());
    std::vector<uint8_t> listed;
    for (const Masks::Mask& mask : masks) {
      std::vector<uint8_t> holds(rows_, 1);
      for (const auto& [c, codes] : mask.conditions) {
        listed.assign(schema.columns[c].size(), 0);
        for (const Code code : codes) listed[code] = 1;
        for (size_t row = 0; row < rows_; ++row) holds[row] &= listed[known[c][first_ + row]];
      }
      for (size_t row = 0; row < rows_; ++row) {
        if (holds[row] == 0) continue;
        for (const Code code : mask.codes) chances[row * padded + code] = 0;
      }
    }
    for (const float* list = chances; list < chances + rows_ * padded; list += padded) {
      if (std::none_of(list, list + padded, [](float chance) { return chance > 0; }))
        FailDeadEnd(schema, column);
    }
  }

  const Regressions& model_;
  size_t first_;
  size_t rows_;
  std::unique_ptr<Predictor> prior_;
  /// The prior's chances for a column whose regression is being fitted.
  std::vector<float> held_;
};

Regressions::Regressions(std::unique_ptr<const Model> prior, const Schema& schema,
                         std::span<const Regression> regressions)
    : prior_(std::move(prior)),
      schema_(schema),
      order_(OrderOf(regressions)),
      masks_(schema, order_),
      by_column_(schema.columns.size()) {
  for (const Regression& regression : regressions) Set(regression);
}

void Regressions::Set(const Regression& regression) {
  // Joined tables save work for each person, as long as those of all columns stay in the cache.
  constexpr size_t kMostLists = 2048;
  by_column_[regression.column].emplace(schema_, regression, kMostLists / order_.size());
}

std::unique_ptr<Model::Predictor> Regressions::PredictorOf(const Reports& reports, size_t first,
                                                           size_t rows) const {
  return std::make_unique<Tile>(*this, reports, first, rows);
}

CodeBatch Regressions::DrawIndependentRows(const Reports& reports, RandomStream& random) const {
  CodeBatch codes{reports.rows(), std::vector<std::vector<Code>>(schema_.columns.size())};
  size_t widest = 0;
  for (const size_t c : order_) {
    codes.columns[c].resize(PaddedRows(codes.rows));
    widest = std::max(widest, Padded(schema_.columns[c].size()));
  }
  Aligned<float> scratch(kTilePeople * widest);
  // A tile goes through all its columns at once, so that its posteriors never leave the cache.
  for (size_t first = 0; first < codes.rows; first += kTilePeople) {
    Tile tile(*this, reports, first, std::min(kTilePeople, codes.rows - first));
    KnownCodes known = KeptCodesOf(reports, schema_);
    for (const size_t c : order_) {
      tile.Draw(c, known, random, scratch.data(), &codes.columns[c][first]);
      known[c] = codes.columns[c].data();
      if (c != order_.back()) tile.Observe(c, known);
    }
  }
  for (const size_t c : order_) codes.columns[c].resize(codes.rows);
  return codes;
}

}  // namespace twofold

#include "steps/restore/column_draw.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace twofold {
namespace {

/// A larger table has too few people in each cell to be balanced.
constexpr size_t kMostBalancedCells = 16'384;
/// The most that a draw leans toward one debt.
constexpr float kMostLeanOfOne = 0.5F;

std::vector<size_t> OrderOf(const Model& model) {
  std::vector<size_t> order(model.regressions.size());
  std::ranges::transform(model.regressions, order.begin(), &Regression::column);
  return order;
}

std::vector<TermContext> ContextsOf(const Regression& regression) {
  std::vector<TermContext> contexts(regression.terms.size());
  std::ranges::transform(regression.terms, contexts.begin(), &Regression::Term::given);
  return contexts;
}

}  // namespace

DrawBasis::DrawBasis(const Model& model)
    : tables(model), order(OrderOf(model)), masks(model.plan->schema, order) {}

DrawStep::DrawStep(const Schema& schema, const Regression& regression, const Balance& balance)
    : column(regression.column),
      power(regression.power),
      terms(schema, column, ContextsOf(regression)),
      effects(terms.size()),
      debts(schema, column, balance.tables),
      lean(balance.lean) {
  const size_t size = schema.columns[column].size();
  for (size_t t = 0; t < terms.count(); ++t) {
    const std::vector<float>& given = regression.terms[t].effects;
    for (size_t list = 0; list * size < given.size(); ++list)
      std::copy_n(&given[list * size], size, &effects[terms.start(t) + list * Padded(size)]);
  }
}

std::vector<Balance> TablesToBalance(const Model& model, size_t most) {
  const Schema& schema = model.plan->schema;
  std::vector<std::vector<const MeasuredTable*>> measured(schema.columns.size());
  for (const MeasuredTable& table : model.measured) {
    for (const size_t c : table.columns) measured[c].push_back(&table);
  }
  std::vector<size_t> earlier;
  std::vector<bool> is_earlier(schema.columns.size());
  const auto pass = [&](size_t c) {
    is_earlier[c] = true;
    if (schema.columns[c].size() > 1) earlier.push_back(c);
  };
  for (size_t c = 0; c < schema.columns.size(); ++c) {
    if (schema.columns[c].coded() && !schema.columns[c].is_protected()) pass(c);
  }
  std::vector<Balance> all;
  for (const Regression& regression : model.regressions) {
    std::vector<TermContext>& contexts = all.emplace_back().tables;
    const size_t padded = Padded(schema.columns[regression.column].size());
    const auto add = [&](TermContext context) {
      std::ranges::sort(context);
      if (contexts.size() < most && std::ranges::count(contexts, context) == 0 &&
          Measurement{context}.Cells(schema) * padded <= kMostBalancedCells) {
        contexts.push_back(std::move(context));
      }
    };
    add({});
    for (const MeasuredTable* table : measured[regression.column]) {
      TermContext context = table->columns;
      std::erase(context, regression.column);
      if (std::ranges::all_of(context, [&](size_t c) { return is_earlier[c]; })) add(context);
    }
    const std::span<const size_t> near = std::span(earlier).last(std::min(earlier.size(), most));
    for (size_t j = near.size(); j-- > 0;) add({near[j]});
    for (size_t j = near.size(); j-- > 0 && contexts.size() < most;) {
      for (size_t i = j; i-- > 0;) add({near[i], near[j]});
    }
    const bool all_pairs =
        std::ranges::count(contexts, 1U, &TermContext::size) == std::ssize(earlier);
    const float lean = all_pairs ? kStrongLean : kWeakLean;
    all.back().lean =
        std::min(lean / static_cast<float>(std::max<size_t>(contexts.size(), 1)), kMostLeanOfOne);
    pass(regression.column);
  }
  return all;
}

ColumnDraw::ColumnDraw(const DrawBasis& basis, const Reports& reports)
    : basis_(basis),
      codes_{reports.rows(), std::vector<std::vector<Code>>(basis.tables.columns.size())},
      known_(codes_.columns.size()) {
  for (size_t c = 0; c < reports.kept_codes.columns.size(); ++c) {
    if (!reports.kept_codes.columns[c].empty()) known_[c] = reports.kept_codes.columns[c].data();
  }
  for (size_t first = 0; first < rows(); first += kTilePeople) {
    const size_t people = std::min(kTilePeople, rows() - first);
    tiles_.push_back({first, people, Posteriors(basis.tables, reports, first, people)});
  }
}

void ColumnDraw::Predict(size_t column, Tile& tile, float* chances) const {
  tile.posteriors.Predict(column, known_, chances);
  Mask(column, tile, chances);
  TakeLogarithms({chances, tile.rows * Padded(basis_.tables.plan.schema.columns[column].size())});
}

void ColumnDraw::Mask(size_t column, const Tile& tile, float* chances) const {
  const std::span<const Masks::Mask> masks = basis_.masks.Of(column);
  if (masks.empty()) return;
  const Schema& schema = basis_.tables.plan.schema;
  const size_t padded = Padded(schema.columns[column].size());
  std::vector<uint8_t> listed;
  for (const Masks::Mask& mask : masks) {
    std::vector<uint8_t> holds(tile.rows, 1);
    for (const auto& [c, codes] : mask.conditions) {
      listed.assign(schema.columns[c].size(), 0);
      for (const Code code : codes) listed[code] = 1;
      for (size_t row = 0; row < tile.rows; ++row)
        holds[row] &= listed[known_[c][tile.first + row]];
    }
    for (size_t row = 0; row < tile.rows; ++row) {
      if (holds[row] == 0) continue;
      for (const Code code : mask.codes) chances[row * padded + code] = 0;
    }
  }
  for (const float* list = chances; list < chances + tile.rows * padded; list += padded) {
    if (std::none_of(list, list + padded, [](float chance) { return chance > 0; }))
      FailDeadEnd(schema, column);
  }
}

const float* ColumnDraw::Hold(size_t column) {
  const size_t padded = Padded(basis_.tables.plan.schema.columns[column].size());
  chances_.resize(Padded(rows()) * padded);
  for (Tile& tile : tiles_) Predict(column, tile, &chances_[tile.first * padded]);
  held_ = true;
  return chances_.data();
}

void ColumnDraw::Draw(const DrawStep& step, RandomStream& random) {
  const size_t padded = Padded(basis_.tables.plan.schema.columns[step.column].size());
  const bool held = std::exchange(held_, false);
  if (!held) chances_.resize(kTilePeople * padded);
  std::vector<Code>& codes = codes_.columns[step.column];
  codes.resize(rows());
  Aligned<float> debts(step.debts.size());
  std::vector<uint32_t> places;
  std::vector<uint32_t> debt_places;
  std::array<uint32_t, kTilePeople> bits{};
  for (Tile& tile : tiles_) {
    float* chances = &chances_[held ? tile.first * padded : 0];
    known_[step.column] = nullptr;
    if (!held) Predict(step.column, tile, chances);
    step.terms.Locate(known_, tile.first, tile.rows, places);
    step.debts.Locate(known_, tile.first, tile.rows, debt_places);
    random.FillShort(std::as_writable_bytes(std::span(bits).first(tile.rows)));
    WeighValues({tile.rows, padded, chances, step.power, step.effects.data(), places}, chances);
    DrawValues(tile.rows, padded, chances, {debts.data(), debt_places, step.lean}, bits.data(),
               &codes[tile.first]);
    known_[step.column] = codes.data();
    tile.posteriors.Observe(step.column, known_);
  }
}

}  // namespace twofold

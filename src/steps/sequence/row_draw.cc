#include "steps/sequence/row_draw.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twofold {
namespace {

/// Only a rule may make a value impossible, since a chain may need any other.
constexpr float kLeastChance = 1e-9F;
constexpr float kImpossible = -1e36F;

bool Has(const std::vector<Code>* codes, size_t code) {
  return codes == nullptr || std::ranges::binary_search(*codes, code);
}

}  // namespace

RowDraw::RowDraw(const TableLayout& layout, const Model& model, const CodeBatch& parents,
                 std::span<const uint32_t> counts, std::span<const float> weights)
    : layout_(layout),
      rows_{.starts = {0}},
      stuck_(counts.size()),
      known_(layout.contexts.columns.size()) {
  const size_t last_place = layout.contexts.columns[layout.place_column()].size() - 1;
  for (size_t p = 0; p < counts.size(); ++p) {
    rows_.starts.push_back(rows_.starts.back() + counts[p]);
    for (size_t j = 0; j < counts[p]; ++j) {
      weights_.push_back((weights.empty() ? 1 : weights[p]) / static_cast<float>(counts[p]));
      places_.push_back(static_cast<Code>(std::min(j, last_place)));
    }
  }
  Reports above{.folds = std::vector<uint8_t>(weights_.size()), .kept_codes = {weights_.size()}};
  for (const std::vector<Code>& codes : parents.columns) {
    std::vector<Code>& repeated = above.kept_codes.columns.emplace_back();
    for (size_t p = 0; p < counts.size() && !codes.empty(); ++p)
      repeated.insert(repeated.end(), counts[p], codes[p]);
  }
  // A parent may show an earlier draw of these very rows.
  for (const Record::Field& field : layout.part.fields)
    above.kept_codes.columns[field.place].clear();
  for (size_t first = 0; first < above.rows(); first += kTilePeople)
    predictors_.push_back(
        model.PredictorOf(above, first, std::min(kTilePeople, above.rows() - first)));
  rows_.codes = std::move(above.kept_codes);
  for (const size_t c : KnownColumns()) known_[c] = rows_.codes.columns[c].data();
}

std::vector<size_t> RowDraw::KnownColumns() const {
  std::vector<size_t> columns;
  for (size_t c = 0; c < rows_.codes.columns.size(); ++c) {
    if (!rows_.codes.columns[c].empty()) columns.push_back(c);
  }
  return columns;
}

bool RowDraw::NeedsFirst(size_t field) const {
  const Record::Field& own = layout_.part.fields[field];
  return std::ranges::count(own.steps, Step::Kind::kFirst, &Step::kind) > 0 ||
         (own.column &&
          std::ranges::count(layout_.rules.cells, RowCell{Of::kFirst, *own.column}) > 0);
}

void RowDraw::Hold(size_t field) {
  field_ = field;
  has_first_ = false;
  const Record::Field& own = layout_.part.fields[field];
  const size_t rows = rows_.codes.rows;
  padded_ = Padded(layout_.contexts.columns[own.place].size());
  prior_.resize(PaddedRows(rows) * padded_);
  for (size_t tile = 0; tile < predictors_.size(); ++tile)
    predictors_[tile]->Predict(own.place, known_, &prior_[tile * kTilePeople * padded_]);
  for (float* list = prior_.data(); list < prior_.data() + rows * padded_; list += padded_) {
    const float all = std::accumulate(list, list + own.size, 1e-30F);
    for (size_t v = 0; v < padded_; ++v) list[v] = v < own.size ? list[v] / all + kLeastChance : 0;
  }
  TakeLogarithms(std::span(prior_).first(rows * padded_));
  values_.assign(rows, 0);
  firsts_.assign(rows, static_cast<Code>(own.size));
  const size_t lists = layout_.contexts.columns[layout_.previous_column(field)].size();
  previous_.assign(rows, static_cast<Code>(lists - 1));
  for (size_t p = 0; p + 1 < rows_.starts.size(); ++p) {
    if (rows_.starts[p] < rows_.starts[p + 1])
      previous_[rows_.starts[p]] = static_cast<Code>(lists - 2);
  }
  FindMasks();
}

void RowDraw::FindMasks() {
  masks_.clear();
  const std::optional<size_t> column = layout_.part.fields[field_].column;
  const std::vector<RowCell>& cells = layout_.rules.cells;
  const auto add = [&](HeldMask& held, size_t c, const std::vector<Code>& codes) {
    if (cells[c].column != column || cells[c].of == Of::kParent)
      return held.known.push_back({c, codes});
    (cells[c].of == Of::kFirst      ? held.first
     : cells[c].of == Of::kPrevious ? held.previous
                                    : held.own) = &codes;
  };
  for (const size_t c : layout_.rules.order) {
    if (cells[c].column != column) continue;
    for (const Masks::Mask& mask : layout_.masks.Of(c)) {
      HeldMask& held = masks_.emplace_back();
      add(held, c, mask.codes);
      for (const ColumnCodes& term : mask.conditions) add(held, term.column, term.codes);
    }
  }
}

bool RowDraw::Holds(const HeldMask& mask, size_t first, size_t row) const {
  return std::ranges::all_of(mask.known, [&](const ColumnCodes& term) {
    if (term.column == layout_.rules.later) return Has(&term.codes, row > first ? 1 : 0);
    const Of of = layout_.rules.cells[term.column].of;
    if (row == first && (of == Of::kFirst || of == Of::kPrevious)) return false;
    const size_t at = of == Of::kFirst ? first : of == Of::kPrevious ? row - 1 : row;
    return Has(&term.codes, known_[layout_.places[term.column]][at]);
  });
}

void RowDraw::Mask(size_t first, std::span<float> prior, std::vector<uint32_t>& steps) {
  const Record::Field& field = layout_.part.fields[field_];
  const auto forbid = [&](size_t j, auto is_forbidden) {
    for (size_t v = 0; v < field.size; ++v) {
      if (is_forbidden(v)) prior[j * padded_ + v] = kImpossible;
    }
  };
  if (has_first_) forbid(0, [&](size_t v) { return v != values_[first]; });
  std::vector<uint32_t> between;
  for (size_t j = 0; j * padded_ < prior.size(); ++j) {
    between.clear();
    for (uint32_t m = 0; m < masks_.size(); ++m) {
      const HeldMask& mask = masks_[m];
      if ((j == 0 && (mask.first || mask.previous)) || !Holds(mask, first, first + j)) continue;
      if (mask.first && !mask.previous && !mask.own)
        forbid(0, [&](size_t v) { return Has(mask.first, v); });
      if (mask.first && !(has_first_ && Has(mask.first, values_[first]))) continue;
      if (!mask.previous) {
        forbid(j, [&](size_t v) { return Has(mask.own, v); });
      } else if (!field.steps.empty() && field.steps.back().dense) {
        between.push_back(m);
      }
    }
    const bool by_role = !field.steps.empty() && field.steps.back().roles > 1;
    if (j > 0)
      steps.push_back(TransitionsOf(by_role ? known_[*layout_.part.role][first + j] : 0, between));
  }
}

uint32_t RowDraw::TransitionsOf(size_t role, const std::vector<uint32_t>& masks) {
  const auto [entry, added] = found_.try_emplace({role, masks}, transitions_.size());
  if (!added) return entry->second;
  const size_t size = layout_.part.fields[field_].size;
  std::vector<uint8_t>& allowed = transitions_.emplace_back(Transitions{role}).allowed;
  if (!masks.empty()) allowed.assign(size * size, 1);
  for (const uint32_t m : masks) {
    for (const Code u : *masks_[m].previous) {
      for (size_t v = 0; v < size; ++v) allowed[u * size + v] &= Has(masks_[m].own, v) ? 0 : 1;
    }
  }
  return entry->second;
}

FitParts RowDraw::MakeChains(size_t parts) {
  const Record::Field& field = layout_.part.fields[field_];
  transitions_.clear();
  found_.clear();
  KnownCodes known = known_;
  known[layout_.place_column()] = places_.data();
  known[layout_.first_column(field_)] = firsts_.data();
  known[layout_.previous_column(field_)] = previous_.data();
  FitParts chains;
  std::vector<float> prior;
  std::vector<uint32_t> steps;
  for (size_t part = 0, p = 0; part < parts; ++part) {
    auto own =
        std::make_unique<Chains>(padded_, known.size(), field.size,
                                 !field.steps.empty() && field.steps.back().dense, transitions_);
    for (; p < stuck_.size() && rows_.starts[p] < rows_.codes.rows * (part + 1) / parts; ++p) {
      const size_t first = rows_.starts[p];
      const size_t count = rows_.starts[p + 1] - first;
      if (count == 0) continue;
      prior.assign(&prior_[first * padded_], &prior_[first * padded_] + count * padded_);
      steps.clear();
      Mask(first, prior, steps);
      for (size_t j = 0; j < count; ++j)
        own->Add(&prior[j * padded_], weights_[first], known, first + j);
      if (!own->EndParent(steps)) stuck_[p] = true;
    }
    chains.push_back(std::move(own));
  }
  return chains;
}

void RowDraw::DrawAll(const FitParts& chains, const DrawStep& step, bool only_first,
                      RandomStream& random) {
  Code* values = values_.data();
  for (const auto& part : chains) {
    auto& own = static_cast<Chains&>(*part);
    if (!layout_.part.fields[field_].steps.empty()) own.Link();
    own.Draw(step, only_first, layout_.previous_column(field_), random, values);
    values += own.rows();
  }
  for (size_t p = 0; p < stuck_.size(); ++p) {
    const auto own =
        std::span(values_).subspan(rows_.starts[p], rows_.starts[p + 1] - rows_.starts[p]);
    if (own.empty() || own[0] != kNoCode) continue;
    stuck_[p] = true;
    std::ranges::fill(own, 0);
  }
}

void RowDraw::DrawFirst(const FitParts& chains, const DrawStep& step, RandomStream& random) {
  DrawAll(chains, step, /*only_first=*/true, random);
  has_first_ = true;
  for (size_t p = 0; p < stuck_.size(); ++p) {
    for (size_t row = rows_.starts[p] + 1; row < rows_.starts[p + 1]; ++row)
      firsts_[row] = values_[rows_.starts[p]];
  }
}

void RowDraw::Draw(const FitParts& chains, const DrawStep& step, RandomStream& random) {
  DrawAll(chains, step, /*only_first=*/false, random);
  const size_t place = layout_.part.fields[field_].place;
  rows_.codes.columns[place] = values_;
  known_[place] = rows_.codes.columns[place].data();
  for (const auto& tile : predictors_) tile->Observe(place, known_);
}

}  // namespace twofold

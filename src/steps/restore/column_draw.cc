#include "steps/restore/column_draw.h"

#include <algorithm>
#include <array>

#include "steps/restore/chances.h"

namespace twofold {

ColumnDraw::ColumnDraw(const Model& model, const Schema& schema, const Reports& reports)
    : schema_(schema),
      codes_{reports.rows(), std::vector<std::vector<Code>>(schema.columns.size())},
      known_(KeptCodesOf(reports, schema)) {
  for (size_t first = 0; first < rows(); first += kTilePeople)
    predictors_.push_back(model.PredictorOf(reports, first, std::min(kTilePeople, rows() - first)));
}

const float* ColumnDraw::LogChances(size_t column) {
  const size_t padded = Padded(schema_.columns[column].size());
  chances_.resize(PaddedRows(rows()) * padded);
  for (size_t tile = 0; tile < predictors_.size(); ++tile)
    predictors_[tile]->Predict(column, known_, &chances_[tile * kTilePeople * padded]);
  TakeLogarithms({chances_.data(), rows() * padded});
  return chances_.data();
}

void ColumnDraw::Draw(size_t column, const Balance& balance, RandomStream& random) {
  const size_t padded = Padded(schema_.columns[column].size());
  chances_.resize(std::max(chances_.size(), kTilePeople * padded));
  std::vector<Code>& codes = codes_.columns[column];
  codes.resize(rows());
  Aligned<float> debts(balance.tables.size());
  std::vector<uint32_t> places;
  std::array<uint32_t, kTilePeople> bits{};
  for (size_t first = 0; first < rows(); first += kTilePeople) {
    Model::Predictor& predictor = *predictors_[first / kTilePeople];
    const size_t people = std::min(kTilePeople, rows() - first);
    known_[column] = nullptr;
    predictor.Predict(column, known_, chances_.data());
    balance.tables.Locate(known_, first, people, places);
    random.FillShort(std::as_writable_bytes(std::span(bits).first(people)));
    DrawValues(people, padded, chances_.data(), {debts.data(), places, balance.lean}, bits.data(),
               &codes[first]);
    known_[column] = codes.data();
    predictor.Observe(column, known_);
  }
}

}  // namespace twofold

#pragma once

#include <memory>
#include <vector>

#include "base/aligned.h"
#include "privacy/random/random.h"
#include "steps/restore/balance.h"
#include "steps/restore/model.h"

namespace twofold {

/// A batch of people, while their protected columns are drawn from a model one after the other.
class ColumnDraw {
 public:
  /// The arguments must outlive this.
  ColumnDraw(const Model& model, const Schema& schema, const Reports& reports);

  [[nodiscard]] size_t rows() const { return codes_.rows; }
  [[nodiscard]] const KnownCodes& known() const { return known_; }

  /// The logarithms of everybody's chances for the next column, a padded list for each person.
  /// They are valid until the next call of either function.
  [[nodiscard]] const float* LogChances(size_t column);
  void Draw(size_t column, const Balance& balance, RandomStream& random);

  [[nodiscard]] CodeBatch TakeCodes() { return std::move(codes_); }

 private:
  const Schema& schema_;
  CodeBatch codes_;
  KnownCodes known_;
  /// One for each tile.
  std::vector<std::unique_ptr<Model::Predictor>> predictors_;
  Aligned<float> chances_;
};

}  // namespace twofold

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "steps/restore/mixture.h"

namespace twofold {

/// The mixture's predictor. It keeps the posterior of each person's class, given their reports,
/// their kept cells and the values drawn for them so far.
class Posteriors final : public Model::Predictor {
 public:
  Posteriors(const Mixture& tables, const Reports& reports, size_t first, size_t rows);

  void Predict(size_t column, const KnownCodes& known, float* chances) override;
  void Observe(size_t column, const KnownCodes& known) override;

  /// The tile's answers to one question.
  struct Run {
    uint32_t question;
    std::span<const uint32_t> people;
    const Code* sets;
  };

  /// The tile's values in one column, and the chance of each value in each class.
  struct Evidence {
    const float* by_value;
    const Code* codes;
  };

 private:
  const Mixture& tables_;
  size_t first_;
  size_t rows_;
  /// For each column, the answers about it.
  std::vector<std::vector<Run>> runs_;
  Aligned<float> classes_;
};

}  // namespace twofold

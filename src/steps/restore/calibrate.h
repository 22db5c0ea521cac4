#pragma once

#include <span>
#include <vector>

#include "steps/fit/model.h"
#include "steps/reports/reports.h"

namespace twofold {

/// Whether Calibrate has anything to do.
[[nodiscard]] bool NeedsCalibration(const Plan& plan);

/// The most people, out of `rows`, whose reports calibration should be given.
[[nodiscard]] size_t CalibrationRows(const Plan& plan, uint64_t rows);

/// Finds the model's weights, with which the expected released shares equal its estimated shares
/// once the schema's rules are applied. `sample` is the reports behind `tally`, or a random part
/// of them. Without rules, the per-column methods need no weights and ignore it.
void Calibrate(const Tally& tally, std::span<const Reports> sample, const Effort& effort,
               Model& model);

/// The expected share of each protected column's values when `reports` are restored without
/// rules, and the mean logarithm of their likelihood.
struct Expectation {
  std::vector<std::vector<double>> shares;
  double log_likelihood = 0;
};
[[nodiscard]] Expectation Expect(const Model& model, std::span<const Reports> reports,
                                 const Effort& effort);

}  // namespace twofold

#pragma once

#include <span>
#include <vector>

#include "model/moments.h"

namespace twofold {

/// How badly a mixture matches some moments, as a function of its parameters.
///
/// Class z gives the values of a column the probabilities softmax(b + u(z)), and has the share
/// softmax(a). A point holds u (value by value), then b, then a. The loss is half the weighted
/// squared error of the mixture's moments, plus a normal prior on u with standard deviation
/// `spread` that ties neighbouring bins, and weak priors on b and a.
class MixtureLoss {
 public:
  /// `classes` is 16, 32 or 64. `moments` must outlive this.
  MixtureLoss(const Moments& moments, size_t classes);

  [[nodiscard]] size_t parameters() const { return values_ * (classes_ + 1) + classes_; }

  /// The point at which the columns are independent.
  [[nodiscard]] std::vector<double> Origin() const;

  [[nodiscard]] double Evaluate(std::span<const double> point, double spread,
                                std::span<double> gradient);

  /// The error in the pairs alone, by which a fit to the other fold is scored.
  [[nodiscard]] double PairError(std::span<const double> point);

  /// A guess at the second derivative along each parameter.
  [[nodiscard]] std::vector<double> Curvature(double spread) const;

  // Of the point last evaluated.
  [[nodiscard]] const std::vector<double>& by_class() const { return by_class_; }
  [[nodiscard]] const std::vector<double>& class_shares() const { return class_shares_; }
  [[nodiscard]] const std::vector<double>& shares() const { return shares_; }

 private:
  void Expand(std::span<const double> point);
  double MatchPairs();
  void Backpropagate(std::span<double> gradient) const;
  double AddPriors(std::span<const double> point, double spread, std::span<double> gradient) const;

  const Moments& moments_;
  size_t classes_;
  size_t values_;
  std::vector<double> log_shares_;
  std::vector<double> class_shares_;
  std::vector<double> shares_;
  std::vector<double> by_class_;
  /// by_class_ less shares_: covariances are their weighted inner products.
  std::vector<double> centred_;
  // Derivatives of the loss: by shares_, and by centred_ over the class's share.
  std::vector<double> share_slopes_;
  std::vector<double> centred_slopes_;
};

}  // namespace twofold

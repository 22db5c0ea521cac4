#pragma once

#include <span>
#include <vector>

#include "steps/fit/moments.h"

namespace twofold {

/// More classes fit no better, even to a million rows; pooling several fits does.
inline constexpr size_t kMixtureClasses = 16;

/// How badly a mixture matches some moments, as a function of its parameters.
///
/// Class z gives the values of a column the probabilities softmax(b + u(z)), and has the share
/// softmax(a). A point holds u (value by value), then b, then a. The loss is half the weighted
/// squared error of the mixture's moments, plus priors. That on u grows with the length of each
/// value's u over `spread`, so that values without relations stay flat and strong relations are not
/// blurred; it also ties neighbouring bins. Those on b and a are weak.
class MixtureLoss {
 public:
  /// `moments` must outlive this.
  explicit MixtureLoss(const Moments& moments);

  [[nodiscard]] size_t parameters() const {
    return values_ * (kMixtureClasses + 1) + kMixtureClasses;
  }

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

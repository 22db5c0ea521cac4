#pragma once

#include <span>
#include <vector>

#include "base/aligned.h"
#include "steps/fit/moments.h"

namespace twofold {

/// How badly a latent class model (Lazarsfeld and Henry, 1968) matches some moments.
///
/// Within a class the columns are independent. With effects u, base logits b and class logits a,
///
///   π(z)    = softmax over the classes of a(z)                     the share of class z
///   θ(v, z) = softmax over v's column of b(v) + u(v, z)            value v in class z
///   μ(v)    = Σ_z π(z) θ(v, z)                                     the share of v
///   m(cell) = Σ_z π(z) Π_{v in cell} θ(v, z)                       less μ(v) μ(v') for a
///   covariance
///
/// and, for targets t with weights w, the loss is a negative log posterior:
///
///   L = ½ Σ_v w(v) (μ(v) − t(v))²  +  ½ Σ_cell w(cell) (m(cell) − t(cell))²
///       − Σ_code n(code) log(floor + gain · m(code))
///       + λ Σ_v (√(r² + mean_z d(v, z)² / s²) − r)
///       + ½ κ_b Σ_v (b(v) − log t(v))²  +  ½ κ_a Σ_z a(z)²
///
/// Here u = d, except that the effects on the bins of a number are u = B·d for its smooth basis B.
/// In a cell of a table of runs, θ is that of the run's values together. The second
/// line is the likelihood of the reports on groups, of which n(code) have that code. It is exact
/// where a report is one code, as it is unless `focus` asks for a large table. The third is a
/// smoothed group lasso (Yuan and Lin, 2006) with the prior scale s. It grows with the length of a
/// value's effects and not with its square, so values without relations stay flat and strong
/// relations are not blurred. tuning.h has λ, r and κ.
///
/// A point holds d (value by value), then b, then a.
class MixtureLoss {
 public:
  /// The number of classes is a multiple of this.
  static constexpr size_t kClassStep = 8;

  /// `moments` must outlive this.
  MixtureLoss(const Moments& moments, size_t classes);

  [[nodiscard]] size_t parameters() const { return values_ * (classes_ + 1) + classes_; }
  /// The point at which the columns are independent.
  [[nodiscard]] std::vector<double> Origin() const;

  /// Returns L and writes its gradient.
  [[nodiscard]] double Evaluate(std::span<const double> point, double prior_scale,
                                std::span<double> gradient);
  /// The sums over the cells and the codes alone, by which a fit to the other fold is scored.
  [[nodiscard]] double TableError(std::span<const double> point);

  /// A guess at the second derivative along each parameter.
  [[nodiscard]] std::vector<double> Curvature(double prior_scale) const;

  /// The model at a point, and the derivatives of the loss by it.
  struct State {
    Aligned<double> class_shares;      ///< π
    Aligned<double> effects;           ///< u, and later ∂L/∂u
    Aligned<double> by_class;          ///< θ, at v · classes + z
    std::vector<double> shares;        ///< μ
    Aligned<double> class_slopes;      ///< ∂L/∂π, with θ and μ held fixed
    Aligned<double> slopes;            ///< ∂L/∂θ, with π and μ held fixed
    std::vector<double> share_slopes;  ///< ∂L/∂μ
    Aligned<double> chances;           ///< floor + gain · m, for one group
    Aligned<double> scratch;
  };
  /// Of the point last evaluated.
  [[nodiscard]] const State& state() const { return state_; }

 private:
  const Moments& moments_;
  size_t classes_;
  size_t values_;
  std::vector<double> log_shares_;
  State state_;
};

}  // namespace twofold

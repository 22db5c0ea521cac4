#pragma once

#include "steps/fit/mixture_loss.h"

// The vectorized loops of MixtureLoss, in the symbols of its comment.

namespace twofold {

/// Computes u, θ and μ at `point`, where `state` has π already. Returns the sums over the cells and
/// the codes, and adds their derivatives to the slopes of `state`.
[[nodiscard]] double MatchMoments(const Moments& moments, const double* point,
                                  MixtureLoss::State& state);

/// Turns the slopes of `state` into the gradient by d and b, and adds that of the prior on d.
/// Returns that prior.
[[nodiscard]] double GradientOfEffects(const Moments& moments, const double* point,
                                       double prior_scale, MixtureLoss::State& state,
                                       double* gradient);

}  // namespace twofold

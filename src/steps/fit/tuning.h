#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The numbers that the fit was tuned with. None has a bearing on privacy. Unless its comment says
// otherwise, each was chosen by the errors that `bench/accuracy` gives over all its data sets
// together. The symbols are those of the loss in mixture.h.

namespace twofold::tuning {

/// The classes of one fit, and of those that search for the scale. A fit gets twice as many for
/// each of these signals that the measurements pass, but a curator's stop before the last.
inline constexpr size_t kClasses = 16;
inline constexpr std::array kSignalsToDouble = {1e3, 1.5e4, 1e6};
/// Reports on pairs count less toward the signal: more classes gain them little, and cost time.
inline constexpr double kWorthOfReportedPairs = 0.125;

/// Fits from different starts are pooled, up to so many and up to `kPooledClasses` in all.
/// Restoring takes time for each class, so a table of more than `kLongTable` rows gets half of
/// both, and a very long one half the classes again. Those bounds were chosen with `bench/speed`.
inline constexpr size_t kPooledFits = 4;
inline constexpr size_t kPooledClasses = 128;
inline constexpr uint64_t kLongTable = 250'000;
inline constexpr uint64_t kVeryLongTable = 2'000'000;

/// The most cells that a fit matches. It bounds the time, and was chosen with `bench/speed`.
inline constexpr size_t kMostCells = 120'000;

// The priors.

/// λ: with this weight, a value's class effects have a root mean square of about the scale s.
inline constexpr double kEffectWeight = 16;
/// r: the prior on effects is rounded off within this fraction of s, to keep the loss smooth.
inline constexpr double kSmoothing = 0.25;
/// The most shapes in the smooth basis of a number. It bounds the time.
inline constexpr size_t kMostShapes = 32;
/// The mth of them has the size 1 / m to this power.
inline constexpr double kWaveDecay = 1.5;
/// κ_b and κ_a: weak precisions, which keep the base logits and the class logits finite.
inline constexpr double kBasePrecision = 0.02;
inline constexpr double kClassPrecision = 0.5;

// The search for the scale s, by two-fold cross-validation.

/// It starts here and moves by this factor, at most so many steps down or up.
inline constexpr double kFirstScale = 2.4;
inline constexpr double kScaleStep = 1.6;
inline constexpr int kLowestStep = -6;
inline constexpr int kHighestStep = 2;
/// A scale pays this times its squared steps, so the first one stands where the folds tell little.
inline constexpr double kStepPenalty = 1;
/// Noise begins to pass for a relation at a scale in proportion to rows^(-1/4). So this is 2^(1/4):
/// half of the people need that much more to stand for the whole.
inline constexpr double kFoldScale = 1.19;

/// L-BFGS stops after so many iterations, or once five of them together gain less than
/// `kLeastGain`.
inline constexpr int kTrialIterations = 100;
inline constexpr int kFinalIterations = 300;
inline constexpr double kLeastGain = 0.05;

// The weights of the cells.

/// A mixture cannot match every cell exactly. So each cell's variance gains this times its share,
/// which keeps the most precise measurements from taking all the classes. A curator's
/// tables are matched more closely. Two kept columns are
/// published as they are, and matter less.
inline constexpr double kMisfit = 1e-5;
inline constexpr double kMisfitIfCurated = 1e-6;
inline constexpr double kMisfitOfKeptPairs = 1e-3;

/// A kept column takes part if its tables with the protected columns, or one of them, are so many
/// standard deviations further from independence than noise would put them.
inline constexpr double kEvidenceOfColumn = 3;
inline constexpr double kEvidenceOfTable = 4.5;

/// How far a column's shares move toward those of the mixture. Those of a column that is asked in
/// groups move all the way, since whole reports tell more than their margins. So do those of a
/// category under a curator, of which the empty cells of its pairs tell too.
inline constexpr double kShrinkageToMixture = 0.6;

}  // namespace twofold::tuning

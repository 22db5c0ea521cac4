#include <numeric>

#include "steps/fit/minimize.h"
#include "steps/fit/mixture_loss.h"
#include "support/plans.h"

namespace twofold {
namespace {

/// Arbitrary targets and weights for three columns: both kinds of pair, and a triple.
Moments SomeMoments(RandomStream& random) {
  Moments moments{.variables = {{0, 0, 4}, {1, 4, 2}, {2, 6, 3}}};
  for (size_t v = 0; v < 9; ++v) {
    moments.shares.push_back(0.1 + 0.4 * random.Uniform());
    moments.share_weights.push_back(100 * random.Uniform());
  }
  for (const std::vector<size_t>& columns :
       {std::vector<size_t>{0, 1}, {0, 2}, {1, 2}, {0, 1, 2}}) {
    Moments::Table& table = moments.tables.emplace_back();
    table.joint = columns[1] - columns[0] == 1;
    size_t cells = 1;
    for (const size_t c : columns) cells *= table.variables.emplace_back(moments.variables[c]).size;
    for (size_t i = 0; i < cells; ++i) {
      table.targets.push_back(0.2 * random.Uniform());
      table.weights.push_back(1000 * random.Uniform());
    }
  }
  return moments;
}

TEST(MixtureLoss, ItsGradientMatchesFiniteDifferences) {
  RandomStream random(TestKey(1));
  Moments moments = SomeMoments(random);
  // The first column is a number with three bins, which are also measured in two runs.
  moments.bases = {{0, 3, {-1, 0.5, 0.1, -0.7, 1.2, 0.4}}};
  moments.joinings = {{moments.variables[0], 9, {0, 0, 1, 2}}};
  moments.shares.insert(moments.shares.end(), {0.5, 0.3, 0.2});
  moments.share_weights.resize(12);
  moments.tables.push_back({{{0, 9, 3}, moments.variables[1]},
                            true,
                            {0.1, 0.3, 0.2, 0.1, 0.1, 0.2},
                            std::vector<double>(6, 700)});
  for (const size_t classes : {8, 16, 40}) {
    MixtureLoss loss(moments, classes);
    std::vector<double> point = loss.Origin();
    for (double& x : point) x += 2 * random.Uniform() - 1;
    std::vector<double> gradient(point.size());
    std::vector<double> unused(point.size());
    (void)loss.Evaluate(point, 0.8, gradient);

    // A central difference errs by about step² times the third derivative, plus rounding / step.
    constexpr double kStep = 1e-5;
    for (size_t i = 0; i < point.size(); ++i) {
      std::vector<double> moved = point;
      moved[i] = point[i] + kStep;
      const double above = loss.Evaluate(moved, 0.8, unused);
      moved[i] = point[i] - kStep;
      EXPECT_NEAR((above - loss.Evaluate(moved, 0.8, unused)) / (2 * kStep), gradient[i], 1e-6)
          << i;
    }
  }
}

TEST(MixtureLoss, ItsErrorInTheTablesFollowsTheFormula) {
  constexpr size_t kClasses = 24;
  RandomStream random(TestKey(3));
  const Moments moments = SomeMoments(random);
  MixtureLoss loss(moments, kClasses);
  std::vector<double> point = loss.Origin();
  for (double& x : point) x += 4 * random.Uniform() - 2;
  const double error = loss.TableError(point);

  const MixtureLoss::State& model = loss.state();
  double expected = 0;
  for (const Moments::Table& table : moments.tables) {
    for (size_t cell = 0; cell < table.targets.size(); ++cell) {
      std::vector<double> masses(model.class_shares.begin(), model.class_shares.end());
      double apart = table.joint ? 0 : 1;
      for (size_t i = table.variables.size(), rest = cell; i-- > 0;
           rest /= table.variables[i].size) {
        const size_t v = table.variables[i].offset + rest % table.variables[i].size;
        for (size_t z = 0; z < kClasses; ++z) masses[z] *= model.by_class[v * kClasses + z];
        apart *= model.shares[v];
      }
      const double miss = std::reduce(masses.begin(), masses.end()) - apart - table.targets[cell];
      expected += table.weights[cell] * miss * miss / 2;
    }
  }
  EXPECT_NEAR(error, expected, 1e-12 * expected);
}

TEST(MixtureLoss, ItsClassesAreTheSoftmaxOfThePoint) {
  constexpr size_t kClasses = 16;
  RandomStream random(TestKey(2));
  const Moments moments = SomeMoments(random);
  MixtureLoss loss(moments, kClasses);
  const Aligned<double>& by_class = loss.state().by_class;
  for (const double scale : {1.0, 30.0, 5000.0}) {
    std::vector<double> point(loss.parameters());
    for (size_t i = 0; i < by_class.size(); ++i) point[i] = -scale * random.Uniform();
    (void)loss.TableError(point);
    for (const Moments::Variable& variable : moments.variables) {
      const size_t first = variable.offset * kClasses;
      const size_t last = first + variable.size * kClasses;
      for (size_t i = first; i < last; ++i) {
        double sum = 0;
        for (size_t j = first + i % kClasses; j < last; j += kClasses) {
          sum += std::exp(point[j] - point[i]);
        }
        // A difference of logits is rounded in proportion to their size, and has a floor of -200.
        EXPECT_NEAR(by_class[i], 1 / sum, 1e-14 * scale / sum + std::exp(-200.0))
            << scale << " " << i;
      }
    }
  }
}

TEST(Minimize, FindsTheFloorOfRosenbrocksValley) {
  const auto valley = [](std::span<const double> at, std::span<double> gradient) {
    const double across = at[1] - at[0] * at[0];
    gradient[0] = 2 * (at[0] - 1) - 400 * at[0] * across;
    gradient[1] = 200 * across;
    return (at[0] - 1) * (at[0] - 1) + 100 * across * across;
  };
  std::vector<double> point = {-1.2, 1};
  Minimize(valley, std::vector{800.0, 200.0}, {.iterations = 200}, point);
  EXPECT_NEAR(point[0], 1, 1e-5);
  EXPECT_NEAR(point[1], 1, 1e-5);
}

TEST(Shares, ProjectionLowersAllAlikeAndClips) {
  const std::vector<double> shares = ProjectOnSimplex({{0.8}, {0.5}, {-0.3}});
  EXPECT_NEAR(shares[0], 0.65, 1e-12);
  EXPECT_NEAR(shares[1], 0.35, 1e-12);
  EXPECT_EQ(shares[2], 0);
}

TEST(Shares, ThePosteriorIsPositiveAndFollowsTheEstimatesAsFarAsTheyArePrecise) {
  const Column column = SchemaOfSizes({4}).columns[0];
  const auto shrink = [&](double variance) {
    Shares estimates;
    for (const double value : {0.7, 0.25, 0.05 + 1e-5, -1e-5}) {
      estimates.push_back({value, variance, variance});
    }
    const std::vector<double> means = ShrinkShares(estimates, column, 1e6).means;
    EXPECT_NEAR(std::accumulate(means.begin(), means.end(), 0.0), 1, 1e-12);
    EXPECT_GT(means[3], 0);
    return means[0];
  };
  EXPECT_NEAR(shrink(1e-8), 0.7, 1e-4);
  EXPECT_NEAR(shrink(1e4), 0.25, 1e-2);
}

}  // namespace
}  // namespace twofold

#include "steps/fit/mixture_kernels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "steps/fit/tuning.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "steps/fit/mixture_kernels.cc"
#include <hwy/foreach_target.h>
// Highway's other headers must follow the one above.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using State = MixtureLoss::State;
constexpr hn::CappedTag<double, MixtureLoss::kClassStep> kTag;
using Vector = hn::Vec<decltype(kTag)>;

Vector Load(const double* from) { return hn::LoadU(kTag, from); }
void Store(Vector vector, double* to) { hn::StoreU(vector, kTag, to); }
Vector All(double number) { return hn::Set(kTag, number); }
double Sum(Vector vector) { return hn::GetLane(hn::SumOfLanes(kTag, vector)); }
/// Adds x · y to the numbers at `to`.
void AddProduct(Vector x, Vector y, double* to) { Store(hn::MulAdd(x, y, Load(to)), to); }

void AddRow(const double* from, size_t classes, double* to) {
  for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) AddProduct(All(1), Load(from + z), to + z);
}

double Dot(const double* x, const double* y, size_t classes) {
  Vector sum = All(0);
  for (size_t z = 0; z < classes; z += hn::Lanes(kTag))
    sum = hn::MulAdd(Load(x + z), Load(y + z), sum);
  return Sum(sum);
}

/// Adds to each of `rows` rows of `out` the sum of `terms` rows of `in`, each times its factor.
void AddCombinations(const double* factors, size_t row_step, size_t term_step, size_t rows,
                     size_t terms, size_t classes, const double* in, double* out) {
  const size_t lanes = hn::Lanes(kTag);
  for (size_t row = 0; row < rows; ++row, factors += row_step, out += classes) {
    size_t z = 0;
    // Two sums at a time hide the latency of each.
    for (; z + 2 * lanes <= classes; z += 2 * lanes) {
      Vector one = Load(out + z);
      Vector other = Load(out + z + lanes);
      for (size_t term = 0; term < terms; ++term) {
        const Vector factor = All(factors[term * term_step]);
        one = hn::MulAdd(factor, Load(in + term * classes + z), one);
        other = hn::MulAdd(factor, Load(in + term * classes + z + lanes), other);
      }
      Store(one, out + z);
      Store(other, out + z + lanes);
    }
    for (size_t term = 0; z < classes && term < terms; ++term) {
      AddProduct(All(factors[term * term_step]), Load(in + term * classes + z), out + z);
    }
  }
}

/// Computes u, θ and μ. π is known.
void Expand(const Moments& moments, const double* point, State& state) {
  const size_t classes = state.class_shares.size();
  const double* base = point + state.by_class.size();
  double* theta = state.by_class.data();
  double* effects = state.effects.data();
  std::copy(point, base, effects);
  for (const Moments::Basis& basis : moments.bases) {
    const size_t at = basis.offset * classes;
    std::fill_n(effects + at, basis.bins * classes, 0);
    AddCombinations(basis.effects.data(), basis.shapes(), 1, basis.bins, basis.shapes(), classes,
                    point + at, effects + at);
  }
  for (const Moments::Variable& variable : moments.variables) {
    const size_t first = variable.offset;
    const size_t last = first + variable.size;
    for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
      Vector most = All(-HUGE_VAL);
      for (size_t v = first; v < last; ++v)
        most = hn::Max(most, hn::Add(Load(effects + v * classes + z), All(base[v])));
      Vector sum = All(0);
      for (size_t v = first; v < last; ++v) {
        const Vector logit = hn::Sub(hn::Add(Load(effects + v * classes + z), All(base[v])), most);
        // The floor keeps products of three clear of subnormal numbers, which are slow.
        const Vector mass = hn::Exp(kTag, hn::Max(logit, All(-200)));
        Store(mass, theta + v * classes + z);
        sum = hn::Add(sum, mass);
      }
      const Vector scale = hn::Div(All(1), sum);
      for (size_t v = first; v < last; ++v)
        Store(hn::Mul(Load(theta + v * classes + z), scale), theta + v * classes + z);
    }
  }
  for (const auto& [variable, offset, runs] : moments.joinings) {
    std::fill_n(theta + offset * classes, RunCount(runs) * classes, 0);
    for (size_t v = 0; v < runs.size(); ++v)
      AddRow(theta + (variable.offset + v) * classes, classes,
             theta + (offset + runs[v]) * classes);
  }
  for (size_t v = 0; v < state.shares.size(); ++v) {
    state.shares[v] = Dot(theta + v * classes, state.class_shares.data(), classes);
  }
}

/// Matches the cells of a table's last two columns, from `cell` on. `given` holds each class's mass
/// before those two: π, times θ of a first column's value if there are three. Adds the derivative
/// by it to `given_slopes`, and returns the loss.
double MatchLayer(const Moments::Table& table, size_t cell, const double* given,
                  double* given_slopes, State& state) {
  const size_t classes = state.class_shares.size();
  const Moments::Variable& row = table.variables[table.variables.size() - 2];
  const Moments::Variable& column = table.variables.back();
  const double* row_theta = &state.by_class[row.offset * classes];
  const double* column_theta = &state.by_class[column.offset * classes];
  double* masses = state.scratch.data() + 2 * classes;
  double* mass_slopes = masses + row.size * classes;
  double* pulls = mass_slopes + row.size * classes;

  double loss = 0;
  for (size_t a = 0; a < row.size; ++a) {
    for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
      Store(hn::Mul(Load(given + z), Load(row_theta + a * classes + z)), masses + a * classes + z);
      Store(All(0), mass_slopes + a * classes + z);
    }
    const double row_share = table.joint ? 0 : state.shares[row.offset + a];
    double row_slope = 0;
    for (size_t b = 0; b < column.size; ++b, ++cell) {
      const double column_share = state.shares[column.offset + b];
      const double miss = Dot(masses + a * classes, column_theta + b * classes, classes) -
                          row_share * column_share - table.targets[cell];
      const double pull = pulls[a * column.size + b] = miss * table.weights[cell];
      loss += pull * miss;
      if (table.joint) continue;
      row_slope += pull * column_share;
      state.share_slopes[column.offset + b] -= pull * row_share;
    }
    state.share_slopes[row.offset + a] -= row_slope;
  }
  AddCombinations(pulls, column.size, 1, row.size, column.size, classes, column_theta, mass_slopes);
  AddCombinations(pulls, 1, column.size, column.size, row.size, classes, masses,
                  &state.slopes[column.offset * classes]);
  for (size_t i = 0; i < row.size * classes; i += classes) {
    for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
      const Vector slope = Load(mass_slopes + i + z);
      AddProduct(slope, Load(given + z), &state.slopes[row.offset * classes + i + z]);
      AddProduct(slope, Load(row_theta + i + z), given_slopes + z);
    }
  }
  return loss / 2;
}

double MatchTables(const Moments& moments, State& state) {
  const size_t classes = state.class_shares.size();
  const double* pi = state.class_shares.data();
  double loss = 0;
  for (const Moments::Table& table : moments.tables) {
    if (table.variables.size() == 2) {
      loss += MatchLayer(table, 0, pi, state.class_slopes.data(), state);
      continue;
    }
    const Moments::Variable& first = table.variables[0];
    double* given = state.scratch.data();
    double* given_slopes = given + classes;
    for (size_t v = 0; v < first.size; ++v) {
      const size_t at = (first.offset + v) * classes;
      for (size_t z = 0; z < classes; ++z) given[z] = pi[z] * state.by_class[at + z];
      std::fill_n(given_slopes, classes, 0);
      loss += MatchLayer(table, v * table.targets.size() / first.size, given, given_slopes, state);
      for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
        AddProduct(Load(given_slopes + z), Load(pi + z), &state.slopes[at + z]);
        AddProduct(Load(given_slopes + z), Load(&state.by_class[at + z]), &state.class_slopes[z]);
      }
    }
  }
  return loss;
}

/// A walk through the tree of a group's reports.
struct Walk {
  const Moments::Group& group;
  State& state;
  const Moments::Group::Node* node;
  size_t leaf = 0;
};

/// Matches the reports below the walk's next node. `given` holds each class's mass down to that
/// node, and then room for the derivative by it, which this fills in, and for the levels below.
void MatchBelow(Walk& walk, double* given) {
  const size_t classes = walk.state.class_shares.size();
  double* given_slopes = given + classes;
  double* masses = given_slopes + classes;
  std::fill_n(given_slopes, classes, 0);
  for (uint32_t left = walk.node++->children; left > 0; --left) {
    const double* theta = &walk.state.by_class[walk.node->value * classes];
    double* slopes = &walk.state.slopes[walk.node->value * classes];
    if (walk.node->children == 0) {
      const double chance = walk.group.floor + walk.group.gain * Dot(given, theta, classes);
      const Vector pull = All(-walk.group.gain * walk.group.counts[walk.leaf] / chance);
      walk.state.chances[walk.leaf++] = chance;
      ++walk.node;
      for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
        AddProduct(pull, Load(given + z), slopes + z);
        AddProduct(pull, Load(theta + z), given_slopes + z);
      }
      continue;
    }
    for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
      Store(hn::Max(hn::Mul(Load(given + z), Load(theta + z)), All(1e-100)), masses + z);
    }
    MatchBelow(walk, masses);
    for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
      const Vector pull = Load(masses + classes + z);
      AddProduct(pull, Load(given + z), slopes + z);
      AddProduct(pull, Load(theta + z), given_slopes + z);
    }
  }
}

double MatchGroups(const Moments& moments, State& state) {
  const size_t classes = state.class_shares.size();
  double* given = state.scratch.data();
  double loss = 0;
  for (const Moments::Group& group : moments.groups) {
    Walk walk{group, state, group.nodes.data()};
    std::ranges::copy(state.class_shares, given);
    MatchBelow(walk, given);
    for (size_t z = 0; z < classes; ++z) state.class_slopes[z] += given[classes + z];
    for (size_t i = 0; i < walk.leaf; i += hn::Lanes(kTag)) {
      Store(hn::Log(kTag, Load(&state.chances[i])), &state.scratch[i]);
    }
    loss -= std::transform_reduce(group.counts.begin(), group.counts.end(), given, 0.0);
  }
  return loss;
}

/// Carries the slopes through μ and the softmax of θ, to the gradient by d and b.
void Backpropagate(const Moments& moments, State& state, double* gradient) {
  const size_t classes = state.class_shares.size();
  double* base = gradient + state.by_class.size();
  for (const auto& [variable, offset, runs] : moments.joinings) {
    for (size_t v = 0; v < runs.size(); ++v) {
      AddRow(&state.slopes[(offset + runs[v]) * classes], classes,
             &state.slopes[(variable.offset + v) * classes]);
    }
    // Runs have no parameters of their own.
    std::fill_n(gradient + offset * classes, RunCount(runs) * classes, 0);
    std::fill_n(base + offset, RunCount(runs), 0);
  }
  for (const Moments::Variable& variable : moments.variables) {
    const size_t first = variable.offset;
    const size_t last = first + variable.size;
    for (size_t z = 0; z < classes; z += hn::Lanes(kTag)) {
      Vector mean = All(0);
      for (size_t v = first; v < last; ++v) {
        const size_t i = v * classes + z;
        AddProduct(All(state.share_slopes[v]), Load(&state.class_shares[z]), &state.slopes[i]);
        AddProduct(All(state.share_slopes[v]), Load(&state.by_class[i]), &state.class_slopes[z]);
        mean = hn::MulAdd(Load(&state.slopes[i]), Load(&state.by_class[i]), mean);
      }
      for (size_t i = first * classes + z; i < last * classes; i += classes) {
        Store(hn::Mul(Load(&state.by_class[i]), hn::Sub(Load(&state.slopes[i]), mean)),
              gradient + i);
      }
    }
    for (size_t v = first; v < last; ++v) {
      Vector sum = All(0);
      for (size_t z = 0; z < classes; z += hn::Lanes(kTag))
        sum = hn::Add(sum, Load(gradient + v * classes + z));
      base[v] = Sum(sum);
    }
  }
  for (const Moments::Basis& basis : moments.bases) {
    double* slopes = gradient + basis.offset * classes;
    std::copy_n(slopes, basis.bins * classes, state.effects.data());
    std::fill_n(slopes, basis.bins * classes, 0);
    AddCombinations(basis.effects.data(), 1, basis.shapes(), basis.shapes(), basis.bins, classes,
                    state.effects.data(), slopes);
  }
}

/// Returns the prior on the effects, and adds its gradient.
double AddEffectPrior(const Moments& moments, const double* point, double scale, size_t classes,
                      double* gradient) {
  const double precision = 1 / (scale * scale * static_cast<double>(classes));
  double loss = 0;
  for (const Moments::Variable& variable : moments.variables) {
    for (size_t v = 0; v < variable.size; ++v) {
      const size_t row = (variable.offset + v) * classes;
      const double length = std::sqrt(tuning::kSmoothing * tuning::kSmoothing +
                                      precision * Dot(point + row, point + row, classes));
      loss += tuning::kEffectWeight * (length - tuning::kSmoothing);
      const Vector slope = All(tuning::kEffectWeight * precision / length);
      for (size_t z = 0; z < classes; z += hn::Lanes(kTag))
        AddProduct(Load(point + row + z), slope, gradient + row + z);
    }
  }
  return loss;
}

}  // namespace
}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(Expand);
HWY_EXPORT(MatchTables);
HWY_EXPORT(MatchGroups);
HWY_EXPORT(Backpropagate);
HWY_EXPORT(AddEffectPrior);

double MatchMoments(const Moments& moments, const double* point, MixtureLoss::State& state) {
  HWY_DYNAMIC_DISPATCH(Expand)(moments, point, state);
  return HWY_DYNAMIC_DISPATCH(MatchTables)(moments, state) +
         HWY_DYNAMIC_DISPATCH(MatchGroups)(moments, state);
}

double GradientOfEffects(const Moments& moments, const double* point, double prior_scale,
                         MixtureLoss::State& state, double* gradient) {
  HWY_DYNAMIC_DISPATCH(Backpropagate)(moments, state, gradient);
  return HWY_DYNAMIC_DISPATCH(AddEffectPrior)(moments, point, prior_scale,
                                              state.class_shares.size(), gradient);
}

}  // namespace twofold
#endif

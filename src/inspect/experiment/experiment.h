#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "input/reader.h"
#include "schema/schema.h"
#include "twofold/monitor.h"
#include "twofold/options.h"

namespace twofold {

/// One way to spend ε = 1 on each column.
struct Arm {
  Method method = Method::kSecondary;
  double epsilon1 = 1;
  double epsilon2 = 0;
  /// Uniform perturbation at ε1, then at ε2 on its output. It is no method of `release`, because it
  /// spends far less than it is given.
  bool chained = false;
  /// With a curator, ε1 measures the original's shares, which is the paper as it is written.
  Trust trust = Trust::kNobody;

  [[nodiscard]] std::string name() const;
  /// "(0.4, 0.6)", or nothing for an arm with one report.
  [[nodiscard]] std::string group() const;
};

inline constexpr std::array<Arm, 15> kArms = {{
    {Method::kSecondary, 0.2, 0.8},
    {Method::kSecondary, 0.3, 0.7},
    {Method::kSecondary, 0.4, 0.6},
    {Method::kSecondary, 0.5, 0.5},
    {Method::kUniform, 0.2, 0.8, true},
    {Method::kUniform, 0.3, 0.7, true},
    {Method::kUniform, 0.4, 0.6, true},
    {Method::kUniform, 0.5, 0.5, true},
    {Method::kUniform},
    {Method::kInvariant},
    {Method::kJoint},
    {Method::kSecondary, 0.2, 0.8, false, Trust::kCurator},
    {Method::kSecondary, 0.3, 0.7, false, Trust::kCurator},
    {Method::kSecondary, 0.4, 0.6, false, Trust::kCurator},
    {Method::kSecondary, 0.5, 0.5, false, Trust::kCurator},
}};

/// The first arms are the paper's groups, and the last are the same groups with a curator.
inline constexpr size_t kGroups = 4;
inline constexpr size_t kFirstCurated = kArms.size() - kGroups;
/// The group that won in the paper.
inline constexpr size_t kPapersChoice = 2;

struct Scores {
  double kl = 0;
  double kl_normal = 0;
  /// Not for a table of one column.
  std::optional<double> tvd2;
};

/// It is computed from the original, so it is private.
struct Experiment {
  size_t columns = 0;
  std::vector<size_t> sizes;
  size_t runs = 0;
  /// For each arm, the most that it spends on one column, from the probabilities in use.
  std::array<double, kArms.size()> epsilon_actual{};
  /// At [arm][size][run]. Within a run and size, all arms release the same rows.
  std::array<std::vector<std::vector<Scores>>, kArms.size()> scores;

  /// One figure of each run.
  [[nodiscard]] std::vector<double> Runs(size_t arm, size_t size, double Scores::* figure) const;
};

struct ExperimentOptions {
  std::optional<Schema> schema;
  Roles roles;
  std::optional<size_t> runs;
  std::optional<size_t> threads;
};

/// Releases random samples of the protected columns with every arm, and scores the releases.
[[nodiscard]] Experiment RunExperiment(const TableSource& source, const ExperimentOptions& options,
                                       Monitor& monitor);

/// Every run, as CSV.
[[nodiscard]] std::string ResultsCsv(const Experiment& experiment);

/// The paper's two panels, one with the other methods and one with a curator, as SVG.
[[nodiscard]] std::string ExperimentFigure(const Experiment& experiment);

/// The means, which group won, and whether by more than the noise.
[[nodiscard]] std::string ExperimentText(const Experiment& experiment);

}  // namespace twofold

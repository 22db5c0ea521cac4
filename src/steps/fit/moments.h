#pragma once

#include <array>
#include <vector>

#include "steps/fit/shares.h"
#include "steps/tally/tally.h"

namespace twofold {

/// Noisy measurements of a table, for a mixture to match. Each weight is one over a variance.
struct Moments {
  /// A column that takes part. Its values are numbered from `offset` among all values.
  struct Variable {
    size_t column = 0;
    size_t offset = 0;
    size_t size = 0;
    /// The part of the answers about it that are in `groups`. Its `shares` count that much less.
    double in_groups = 0;
  };
  /// A cross-table, with the last column varying fastest.
  struct Table {
    /// Two or three. That of a column whose bins were joined numbers its runs.
    std::vector<Variable> variables;
    /// Whether the targets are joint shares. Otherwise they are the covariances of two columns.
    bool joint = false;
    std::vector<double> targets;
    std::vector<double> weights;
    /// Each cell's share if the columns were independent.
    std::vector<double> apart;
  };

  /// The runs of a variable's values. They are numbered from `offset`, after the variables' values.
  struct Joining {
    Variable variable;
    size_t offset = 0;
    Runs runs;
  };

  /// The shapes that a class's effects on the bins of a number are made of.
  struct Basis {
    /// Of the first bin, among all values.
    size_t offset = 0;
    size_t bins = 0;
    /// That of shape m on bin v is at v · shapes + m. There are no more shapes than bins.
    std::vector<double> effects;

    [[nodiscard]] size_t shapes() const { return effects.size() / bins; }
  };

  /// The reports of a question on a group of columns, as a tree with a level for each column. Its
  /// leaves are the codes that were reported.
  struct Group {
    struct Node {
      /// Among all values.
      uint32_t value = 0;
      uint32_t children = 0;
    };
    std::vector<Variable> variables;
    /// A code with the share m is in a report with probability `floor` + `gain` · m.
    double floor = 0;
    double gain = 0;
    double people = 0;
    /// The root and then depth first.
    std::vector<Node> nodes;
    /// For each leaf, how often it was reported.
    std::vector<double> counts;
  };

  std::vector<Variable> variables;
  std::vector<Joining> joinings;
  std::vector<Basis> bases;
  /// Of all values and runs.
  std::vector<double> shares;
  std::vector<double> share_weights;
  std::vector<Table> tables;
  std::vector<Group> groups;
};

/// The moments of all people and of each fold, over the same variables and tables.
struct FoldedMoments {
  Moments all;
  std::array<Moments, 2> folds;
  /// What is known of a pair of protected columns on average, counted in exact answers.
  double signal = 0;
};

/// Has the tables of ChooseTables, and every group. A column that is in neither is left out.
[[nodiscard]] FoldedMoments MeasureMoments(const Tally& tally,
                                           const std::vector<PosteriorShares>& shares);

}  // namespace twofold

#pragma once

#include <map>
#include <utility>
#include <vector>

#include "steps/tally/tally.h"

namespace twofold {

/// How precisely a plan measures the relation of any two columns, before a model lends its help.
class PairNoise {
 public:
  /// Covers the pairs of the columns that are `wanted`.
  PairNoise(const Plan& plan, const Strategy& strategy, double rows,
            const std::vector<bool>& wanted);

  /// One way in which a pair is seen: in a question, in two answers of one person, or in a table.
  struct Source {
    /// How many people it has, or 0 for a curator's table.
    double people = 0;
    /// That of the pair's joint value, or if it is `crossed` that of each column's.
    Noise first;
    Noise second;
    bool crossed = false;
    /// The part of a cell's noise that does not go into the table's margins. For a curator's table
    /// it is the variance itself.
    double scale = 1;
  };

  /// `first` is before `second` in the schema.
  [[nodiscard]] const std::vector<Source>& SourcesOf(size_t first, size_t second) const;

  /// The variance with which `sources` together estimate the covariance of two values that have the
  /// shares `a` and `b`. It is infinite without any. Their cell is this `part` of the cell of their
  /// runs in a curator's tables, and gets as much of its noise.
  [[nodiscard]] double Variance(const std::vector<Source>& sources, double a, double b,
                                double part) const;

 private:
  double rows_;
  std::map<std::pair<size_t, size_t>, std::vector<Source>> sources_;
  std::vector<Source> none_;
};

}  // namespace twofold

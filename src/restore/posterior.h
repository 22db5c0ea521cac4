#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model/model.h"
#include "plan/reports.h"

namespace twofold {

/// A model laid out for computing posteriors, with its weights multiplied in. Classes are padded
/// with empty ones to a multiple of 32.
struct Tables {
  explicit Tables(const Model& model);

  /// What one question's report multiplies a class by: `outside` plus `1 − outside` times the
  /// class's probability of the reported set.
  struct Likelihood {
    size_t first = 0;
    /// For a pair only: its second column, and each code's two values.
    size_t second = 0;
    std::vector<std::array<Code, 2>> halves;
    size_t width = 1;
    float outside = 0;
    /// outside / (1 − outside).
    float odds = 0;
    /// A lower bound on the factor, which says when a product needs rescaling.
    float least = 0;
  };

  const Plan& plan;
  size_t classes;
  size_t lanes;
  std::vector<float> class_shares;
  /// The logarithm of the total mass, which the weights changed from 1.
  double log_mass = 0;
  /// For each column, the probability of value v in class z, at v · lanes + z.
  std::vector<std::vector<float>> by_class;
  std::vector<Likelihood> questions;
  /// The kept columns that tell classes apart, and the least probability in each.
  std::vector<std::pair<size_t, float>> kept;
};

/// Works through the people of one batch of reports, finding the posterior of each one's class.
/// Reports through a column's own matrix are passed over: such plans have one class.
class PersonPosterior {
 public:
  PersonPosterior(const Tables& tables, const Reports& reports);

  struct Answer {
    uint32_t question;
    const Code* set;
  };

  /// Moves to a person, and returns the logarithm of the likelihood of their reports and kept
  /// cells if `wants_likelihood`.
  double Visit(size_t row, bool wants_likelihood = false);

  [[nodiscard]] std::span<const Answer> answers() const { return answers_; }
  /// Proportional to the posterior; they sum to total().
  [[nodiscard]] const float* classes() const { return classes_.data(); }
  [[nodiscard]] float total() const { return total_; }
  /// For each class, the probability of the set reported in answers()[answer].
  [[nodiscard]] const float* inside(size_t answer) const {
    return &inside_[answer * tables_.lanes];
  }

  /// A class drawn from the posterior by a uniform `fraction`.
  [[nodiscard]] size_t PickClass(float fraction) const;

  /// Adds the person's posterior to `expected`, which is laid out like Tables::by_class, and to
  /// `spread`. That has a row of classes for each column and a last row that counts for all of
  /// them: mass to be divided over a column's values by the class's probabilities.
  void Accumulate(std::vector<std::vector<float>>& expected, std::vector<float>& spread) const;

 private:
  const Tables& tables_;
  const Reports& reports_;
  /// Every person's answers, end to end, and where each person's start.
  std::vector<Answer> all_answers_;
  std::vector<uint32_t> starts_;
  std::span<const Answer> answers_;
  std::vector<float> classes_;
  std::vector<float> inside_;
  float total_ = 0;
};

}  // namespace twofold

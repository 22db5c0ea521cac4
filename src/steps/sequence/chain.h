#pragma once

#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "steps/restore/balance.h"
#include "steps/restore/fit_rows.h"
#include "steps/restore/regressions.h"

namespace twofold {

/// How one field is drawn.
struct DrawStep {
  RegressionGrids regression;
  Balance balance;
};

/// Which values may follow which, between two rows of a parent.
struct Transitions {
  /// The value of the column that `first` names, where the effects depend on it.
  size_t role = 0;
  /// Whether value v may follow u, at u · codes + v. Empty if any may.
  std::vector<uint8_t> allowed;
};

/// One column in the rows of some parents, as a linear-chain conditional random field (Lafferty,
/// McCallum and Pereira, 2001). The chance of a parent's values is in proportion to the product of
/// each row's own chance, as in a regression, and of a factor for each two values that follow each
/// other. A row's people are its weight, which is the same in all of a parent's rows.
///
/// Those factors come from the regression's last term. For each role it has a list of effects for
/// each previous value, or if the chain is not `dense` one for repeating that value. Two more lists
/// follow, which are ordinary terms of the first rows and of the later ones.
class Chains : public FitRows {
 public:
  /// The column has so many `codes`. `transitions` must outlive this.
  Chains(size_t padded, size_t columns, size_t codes, bool dense,
         const std::vector<Transitions>& transitions)
      : FitRows(padded, columns),
        codes_of_column_(codes),
        dense_(dense),
        transitions_(transitions) {}

  /// Makes the rows that were added since the last call one parent's. `steps` says for each of them
  /// but the first which of the transitions lead to it. Returns false if the masks leave no values.
  /// Those rows then count for nothing, and get no value.
  bool EndParent(std::span<const uint32_t> steps);

  /// Until this is called, the rows are independent, and a regression needs no such last term.
  void Link() { linked_ = true; }

  void Locate(const Grids& terms) override;
  double Expect(float power, const float* effects, float* expected, float* variances) override;

  /// Writes the value of each row, or only of each parent's first. The debts may have the context
  /// `previous`, which is the last term's.
  void Draw(const DrawStep& step, bool only_first, size_t previous, RandomStream& random,
            Code* values);

 private:
  /// Takes the factors from the effects, or from none.
  void SetFactors(const float* effects);
  /// The backward pass over one parent's rows. It makes the chances of each row those that the rows
  /// after it leave, and returns the logarithm of what they were divided by.
  double Backward(size_t first, size_t rows, float* chances);
  /// After Backward, makes them the chances given nothing, and adds up those of the transitions.
  void Forward(size_t first, size_t rows, float* chances);
  [[nodiscard]] size_t ListsOfRole() const { return (dense_ ? codes_of_column_ : 1) + 2; }

  size_t codes_of_column_;
  bool dense_;
  const std::vector<Transitions>& transitions_;
  bool linked_ = false;
  std::vector<uint32_t> starts_ = {0};
  /// For each row.
  std::vector<uint32_t> steps_;
  size_t last_term_ = 0;

  struct Factors {
    /// For u and v at u · codes + v, and at v · codes + u. Only for repeats if not dense.
    std::vector<double> by_previous;
    std::vector<double> by_next;
    /// The people that each is expected to have, over the factor.
    std::vector<double> people;
  };
  std::vector<Factors> factors_;
  /// For each of one parent's rows: its chances after Backward, and what the later rows make of
  /// each value. In doubles, since a long run of ascending values has very small chances.
  std::vector<double> ahead_;
  std::vector<double> later_;
  std::vector<double> scratch_;
};

}  // namespace twofold

#pragma once

#include <memory>
#include <vector>

#include "base/aligned.h"
#include "steps/restore/chances.h"
#include "steps/restore/grids.h"

namespace twofold {

/// Some of the rows that one column's regression is fitted on. One thread works on them at a time.
class FitRows {
 public:
  /// Each row gets a list of `padded` chances, and has codes in some of so many `columns`.
  FitRows(size_t padded, size_t columns);
  /// The same with codes in the `needed` columns only, which spares a wide table's time.
  FitRows(size_t padded, size_t columns, std::vector<size_t> needed)
      : padded_(padded), codes_(columns), needed_(std::move(needed)) {}
  virtual ~FitRows() = default;

  /// Adds a row that stands for `people`. `prior` has the logarithms of its chances before the
  /// regression, and `known` its codes at `row`.
  void Add(const float* prior, float people, const KnownCodes& known, size_t row);

  [[nodiscard]] size_t rows() const { return people_.size(); }
  [[nodiscard]] double people() const;

  /// Finds each row's places in the `terms` of a regression.
  virtual void Locate(const Grids& terms);

  /// Adds the people whom each cell expects to `expected`, and the variances of their draws to
  /// `variances` unless it is null. All three are laid out as the terms are. Returns the sum, over
  /// the people, of the logarithm of what their chances were divided by.
  virtual double Expect(float power, const float* effects, float* expected, float* variances);

 protected:
  [[nodiscard]] KnownCodes Known() const;
  [[nodiscard]] TileChances TileAt(size_t first, float power, const float* effects) const;

  size_t padded_;
  std::vector<std::vector<Code>> codes_;
  std::vector<float> people_;
  Aligned<float> prior_;

 private:
  size_t values_ = 0;
  /// For each tile.
  std::vector<std::vector<uint32_t>> places_;
  std::vector<size_t> needed_;
};

using FitParts = std::vector<std::unique_ptr<FitRows>>;

[[nodiscard]] double PeopleIn(const FitParts& parts);

}  // namespace twofold

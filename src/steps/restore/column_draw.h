#pragma once

#include <span>
#include <vector>

#include "privacy/random/random.h"
#include "schema/masks.h"
#include "steps/restore/chances.h"
#include "steps/restore/grids.h"

namespace twofold {

/// What every batch of a model's people is drawn from, apart from the regressions. `model` must
/// outlive it.
struct DrawBasis {
  explicit DrawBasis(const Model& model);

  MixtureTables tables;
  /// The columns of the regressions.
  std::vector<size_t> order;
  Masks masks;
};

/// How strongly a draw leans toward the mean of its debts. Leaning adds about half of that to the
/// variance of a chance's logarithm, which blurs each relation that is not balanced. So it is weak
/// unless every pair is.
inline constexpr float kStrongLean = 8;
inline constexpr float kWeakLean = 0.4F;

/// The tables of one column whose sampling noise is taken out, and how strongly.
struct Balance {
  std::vector<TermContext> tables;
  float lean = 0;
};

/// How one column is drawn.
struct DrawStep {
  DrawStep(const Schema& schema, const Regression& regression, const Balance& balance);

  size_t column;
  float power;
  Grids terms;
  Aligned<float> effects;
  Grids debts;
  float lean;
};

/// For each regression, up to `most` tables of its column to balance: its own, those that were
/// measured with it, and then its other pairs and triples.
[[nodiscard]] std::vector<Balance> TablesToBalance(const Model& model, size_t most);

/// A batch of people, while their protected columns are drawn in the order of the basis. A value's
/// chance is the mixture's, given the person's reports, their kept cells and the values drawn so
/// far. It is zero where a rule forbids the value, and is corrected by the column's regression.
class ColumnDraw {
 public:
  /// The arguments must outlive this.
  ColumnDraw(const DrawBasis& basis, const Reports& reports);

  [[nodiscard]] size_t rows() const { return codes_.rows; }

  /// Computes the logarithms of the next column's chances before its regression, a padded list for
  /// each person, and holds them until it is drawn.
  const float* Hold(size_t column);
  [[nodiscard]] const KnownCodes& known() const { return known_; }

  /// Draws the next column.
  void Draw(const DrawStep& step, RandomStream& random);

  [[nodiscard]] CodeBatch TakeCodes() { return std::move(codes_); }

 private:
  struct Tile {
    size_t first;
    size_t rows;
    Posteriors posteriors;
  };
  /// Writes the logarithms of a tile's chances before the regression.
  void Predict(size_t column, Tile& tile, float* chances) const;
  void Mask(size_t column, const Tile& tile, float* chances) const;

  const DrawBasis& basis_;
  CodeBatch codes_;
  KnownCodes known_;
  std::vector<Tile> tiles_;
  /// Those of everybody if a column is held, and else of one tile.
  Aligned<float> chances_;
  bool held_ = false;
};

}  // namespace twofold

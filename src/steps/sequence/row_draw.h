#pragma once

#include <map>
#include <span>
#include <vector>

#include "steps/sequence/chain.h"
#include "steps/sequence/table_layout.h"

namespace twofold {

/// The rows that some parents have in one table, while their fields are drawn one after the other.
/// A value's chance before its chain is the model's, given all that is known of the row and of
/// those above it. It is zero where a rule forbids the value.
class RowDraw {
 public:
  /// `parents` has what is known of each parent, and `counts` its number of rows. Each row has the
  /// parent's weight over that number, and without `weights` a parent has 1. The first two
  /// arguments must outlive this.
  RowDraw(const TableLayout& layout, const Model& model, const CodeBatch& parents,
          std::span<const uint32_t> counts, std::span<const float> weights = {});

  /// Whether the later rows of a field depend on its value in the first row.
  [[nodiscard]] bool NeedsFirst(size_t field) const;

  /// Begins with the next field.
  void Hold(size_t field);
  /// Its chains, in so many `parts`, each a Chains. They serve until the next call.
  [[nodiscard]] FitParts MakeChains(size_t parts);
  /// Draws only the first rows from `chains`. Those that are made afterwards take them as given.
  void DrawFirst(const FitParts& chains, const DrawStep& step, RandomStream& random);
  /// Draws the field.
  void Draw(const FitParts& chains, const DrawStep& step, RandomStream& random);

  /// For each parent, whether the rules left no value for some cell. Its rows then mean nothing.
  [[nodiscard]] const std::vector<bool>& stuck() const { return stuck_; }
  [[nodiscard]] const std::vector<float>& weights() const { return weights_; }
  [[nodiscard]] TableOfRows TakeRows() { return std::move(rows_); }
  /// The record's columns that are known of each row.
  [[nodiscard]] std::vector<size_t> KnownColumns() const;

 private:
  /// A mask of the held column, divided by what its conditions are on.
  struct HeldMask {
    std::vector<ColumnCodes> known;
    const std::vector<Code>* first = nullptr;
    const std::vector<Code>* previous = nullptr;
    const std::vector<Code>* own = nullptr;
  };

  void FindMasks();
  /// Whether a mask's conditions on what is known hold for `row`, whose parent's rows begin with
  /// `first`.
  [[nodiscard]] bool Holds(const HeldMask& mask, size_t first, size_t row) const;
  /// Applies the masks to the prior of one parent's rows, and finds the transitions between them.
  void Mask(size_t first, std::span<float> prior, std::vector<uint32_t>& steps);
  [[nodiscard]] uint32_t TransitionsOf(size_t role, const std::vector<uint32_t>& masks);
  void DrawAll(const FitParts& chains, const DrawStep& step, bool only_first, RandomStream& random);

  const TableLayout& layout_;
  TableOfRows rows_;
  std::vector<float> weights_;
  std::vector<bool> stuck_;
  KnownCodes known_;
  std::vector<std::unique_ptr<Model::Predictor>> predictors_;

  size_t field_ = 0;
  size_t padded_ = 0;
  bool has_first_ = false;
  Aligned<float> prior_;
  std::vector<Code> values_;
  /// The codes of the three further contexts.
  std::vector<Code> places_;
  std::vector<Code> firsts_;
  std::vector<Code> previous_;
  std::vector<HeldMask> masks_;
  std::vector<Transitions> transitions_;
  /// By the role and the masks that hold.
  std::map<std::pair<size_t, std::vector<uint32_t>>, uint32_t> found_;
};

}  // namespace twofold

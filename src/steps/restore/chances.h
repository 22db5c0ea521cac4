#pragma once

#include <cstdint>
#include <span>

#include "base/codes.h"

// The inner loops of a regression. A person's chance of a value is in proportion to a power of its
// prior chance, times e to the sum of its effects in the person's list of each table.

namespace twofold {

/// Replaces padded lists of chances by their logarithms. That of zero is far below any other.
void TakeLogarithms(std::span<float> chances);

/// The people of one tile, for one column. They are worked on in groups, so every array with a list
/// for each person needs room for a padded number of people.
struct TileChances {
  size_t rows = 0;
  /// How many values the column has.
  size_t values = 0;
  /// A padded list for each person: the logarithms of their prior chances, up to a constant.
  const float* prior = nullptr;
  float power = 1;
  /// The effects, and each person's places among them as Grids::Locate gives them.
  const float* effects = nullptr;
  std::span<const uint32_t> places;
  /// How many people each row stands for. Only a fit needs it.
  const float* people = nullptr;
};

/// Writes everybody's `chances`, a padded list each. For a fit, returns the sum over the people of
/// the logarithm of what theirs were divided by to add up to one.
double WeighValues(const TileChances& tile, float* chances);

/// Adds each person's `chances` to their lists in `expected`, and the variances of their draws to
/// those in `variances` unless it is null. Both are laid out like the effects.
void AddExpected(const TileChances& tile, const float* chances, float* expected, float* variances);

/// Draws a value for each person independently, from 32 uniform bits each. `bits` and `values` need
/// room for a padded number of people. A value without a chance is never drawn.
void DrawIndependently(const TileChances& tile, const uint32_t* bits, Code* values);

/// Some tables' debts: the people that each cell should have had so far, less those that it got.
struct Debts {
  float* cells = nullptr;
  std::span<const uint32_t> places;
  /// What one person of debt adds to the logarithm of a chance.
  float lean = 0;
};

/// Draws a value for each of some people with these `chances`, from 32 uniform bits each. A draw
/// leans toward the debts of the cells that it may fall in, which keeps them near zero, as in a
/// self-balancing walk (Alweiss, Liu and Sawhney, 2021). A value without a chance is never drawn.
void DrawValues(size_t rows, size_t padded, const float* chances, Debts debts, const uint32_t* bits,
                Code* values);

}  // namespace twofold

#include "steps/restore/chances.h"

#include <cmath>
#include <numeric>

#include "base/aligned.h"
#include "privacy/random/random.h"
#include "steps/restore/grids.h"
#include "support/instruction_sets.h"
#include "support/plans.h"

namespace twofold {
namespace {

/// One tile of people, a regression of their last column on the others, and its exact chances.
struct RegressionCase {
  static constexpr size_t kRows = 37;

  RegressionCase(size_t size, size_t joined_lists)
      : schema(SchemaOfSizes({2, 3, 5, size})),
        padded(Padded(size)),
        grids(schema, 3, {{}, {0}, {1}, {2}, {0, 2}}, joined_lists),
        effects(grids.size()),
        prior(PaddedRows(kRows) * padded) {
    RandomStream random(Key(Key::Bytes{}), size);
    for (size_t i = 0; i < grids.start(grids.count()); ++i)
      effects[i] = i % padded < size ? static_cast<float>(4 * random.Uniform() - 2) : 0;
    for (size_t row = 0; row < kRows; ++row) {
      for (size_t c = 0; c < 3; ++c) codes[c].push_back(random.Below(schema.columns[c].size()));
      const size_t masked = random.Below(size);
      std::vector<double>& own = exact.emplace_back(size);
      for (size_t v = 0; v < size; ++v) {
        const float chance = v == masked ? 0 : static_cast<float>(std::exp(-8 * random.Uniform()));
        own[v] = std::sqrt(prior[row * padded + v] = chance);
        for (const size_t list : ListsOf(row)) own[v] *= std::exp(effects[list + v]);
      }
      const double sum = std::accumulate(own.begin(), own.end(), 0.0);
      for (double& chance : own) chance /= sum;
      logarithm += people.emplace_back(1 + row % 3) * std::log(sum);
    }
    grids.Spread(effects.data());
    grids.Locate({codes[0].data(), codes[1].data(), codes[2].data(), nullptr}, 0, kRows, places);
    TakeLogarithms(prior);
    tile = {kRows, size, prior.data(), /*power=*/0.5F, effects.data(), places, people.data()};
  }

  [[nodiscard]] std::vector<size_t> ListsOf(size_t row) const {
    std::vector<size_t> lists = {0, codes[0][row], codes[1][row], codes[2][row],
                                 size_t{5} * codes[0][row] + codes[2][row]};
    for (size_t t = 0; t < lists.size(); ++t) lists[t] = grids.start(t) + lists[t] * padded;
    return lists;
  }

  Schema schema;
  size_t padded;
  Grids grids;
  Aligned<float> effects;
  Aligned<float> prior;
  std::array<std::vector<Code>, 3> codes;
  std::vector<float> people;
  std::vector<uint32_t> places;
  TileChances tile;
  std::vector<std::vector<double>> exact;
  double logarithm = 0;
};

void ExpectExactChances() {
  for (const size_t size : {2, 8, 19}) {
    for (const auto& [joined_lists, tables] : {std::pair{0U, 5U}, {6U, 3U}, {100U, 2U}}) {
      const RegressionCase one(size, joined_lists);
      EXPECT_EQ(one.places.size(), tables * kTilePeople);
      Aligned<float> chances(one.prior.size());
      EXPECT_NEAR(WeighValues(one.tile, chances.data()), one.logarithm, 1e-3);
      Aligned<float> expected(one.grids.size());
      AddExpected(one.tile, chances.data(), expected.data(), nullptr);
      one.grids.Collect(expected.data());
      std::vector<double> wanted(one.grids.start(one.grids.count()));
      for (size_t row = 0; row < RegressionCase::kRows; ++row) {
        for (size_t v = 0; v < one.padded; ++v) {
          const double chance = v < size ? one.exact[row][v] : 0;
          EXPECT_NEAR(chances[row * one.padded + v], chance, 2e-5 * chance);
          for (const size_t list : one.ListsOf(row)) wanted[list + v] += one.people[row] * chance;
        }
      }
      for (size_t i = 0; i < wanted.size(); ++i)
        EXPECT_NEAR(expected[i], wanted[i], 2e-5 * wanted[i]);
    }
  }
}

TEST(Chances, AreExactWhetherOrNotTablesAreJoined) { OnEveryInstructionSet(ExpectExactChances); }

void ExpectExactDraws() {
  for (const size_t size : {2, 8, 19}) {
    const RegressionCase one(size, 20);
    for (uint64_t step = 0; step <= 255; ++step) {
      const std::vector<uint32_t> bits(PaddedRows(RegressionCase::kRows), step * UINT32_MAX / 255);
      std::vector<Code> values(bits.size());
      DrawIndependently(one.tile, bits.data(), values.data());
      for (size_t row = 0; row < RegressionCase::kRows; ++row) {
        const std::vector<double>& exact = one.exact[row];
        ASSERT_GT(exact.at(values[row]), 0);
        const double before = std::accumulate(exact.begin(), exact.begin() + values[row], 0.0);
        EXPECT_LE(before, step / 255.0 + 2e-5);
        EXPECT_GE(before + exact[values[row]], step / 255.0 - 2e-5);
      }
    }
  }
}

TEST(Chances, AnIndependentDrawInvertsThemAndNeverGivesAMaskedValue) {
  OnEveryInstructionSet(ExpectExactDraws);
}

}  // namespace
}  // namespace twofold

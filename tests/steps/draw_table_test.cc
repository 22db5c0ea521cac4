#include "steps/restore/draw_table.h"

#include <numeric>

#include "support/checks.h"

namespace twofold {
namespace {

TEST(DrawTable, DrawsEachValueAsOftenAsItsWeightSays) {
  RandomStream random(TestKey(1));
  for (const size_t size : {1, 2, 7, 40, 300}) {
    // Even weights may fill every slot, a lone one does, and the others leave some empty.
    std::vector<std::vector<double>> weights(3, std::vector<double>(size));
    for (size_t v = 0; v < size; ++v) {
      weights[0][v] = 1;
      weights[1][v] = v + 1 == size ? 0.3 : 0;
      weights[2][v] = v % 5 == 3 ? 0 : std::pow(random.Uniform(), 4);
    }
    DrawTable table(size);
    for (const std::vector<double>& one : weights) table.Add(one);

    constexpr size_t kEach = 2'000'001;
    std::vector<uint16_t> from(3 * kEach);
    for (size_t i = 0; i < from.size(); ++i) from[i] = i % 3;
    std::vector<Code> values(from.size());
    table.Draw(from, random, values.data());
    std::vector<std::vector<double>> seen(3, std::vector<double>(size));
    for (size_t i = 0; i < from.size(); ++i) seen[from[i]].at(values[i]) += 1.0 / kEach;
    for (size_t d = 0; d < 3; ++d) {
      const double sum = std::accumulate(weights[d].begin(), weights[d].end(), 0.0);
      for (size_t v = 0; v < size; ++v) {
        EXPECT_NEAR(seen[d][v], weights[d][v] / sum, weights[d][v] > 0 ? Tolerance(1050, kEach) : 0)
            << size << " " << d << " " << v;
      }
    }
  }
}

}  // namespace
}  // namespace twofold

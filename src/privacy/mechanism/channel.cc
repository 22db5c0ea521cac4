#include "privacy/mechanism/channel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "privacy/random/random.h"

namespace twofold {
namespace {

constexpr auto kScale = static_cast<long double>(kCertain);

// Far above the rounding error of the logarithms, and far below anything that affects accuracy.
constexpr long double kMargin = 1e-12L;

/// The variance of the unbiased estimates from one report, summed over all values.
double TotalVariance(const Channel& channel) {
  const double p = channel.hit();
  const double r = channel.stray();
  return (p * (1 - p) + (channel.size - 1) * r * (1 - r)) / ((p - r) * (p - r));
}

}  // namespace

Channel Channel::Subset(uint32_t size, uint32_t width, Epsilon epsilon) {
  const long double ratio = std::exp(std::min(epsilon.value(), 100.0) * (1 - kMargin));
  const long double miss = (size - width) / (width * ratio + (size - width));
  const auto misses = static_cast<uint64_t>(std::floor(miss * kScale)) + 1;
  return {.size = size, .width = width, .threshold = kCertain - misses};
}

Channel Channel::BestSubset(uint32_t size, Epsilon epsilon) {
  const auto below = static_cast<uint32_t>(size / (std::exp(epsilon.value()) + 1));
  const Channel narrow = Subset(size, std::max(below, 1U), epsilon);
  const Channel wide = Subset(size, std::min(below + 1, size - 1), epsilon);
  return TotalVariance(wide) < TotalVariance(narrow) ? wide : narrow;
}

Channel Channel::FromMatrix(const std::vector<std::vector<double>>& rows) {
  Channel channel{.size = static_cast<uint32_t>(rows.size())};
  // Mixing in a little of the uniform matrix outweighs the rounding below.
  const long double mix = kMargin * channel.size;
  for (const std::vector<double>& row : rows) {
    const long double sum = std::accumulate(row.begin(), row.end(), 0.0L);
    std::vector<uint64_t>& weights = channel.matrix.emplace_back();
    for (const double share : row) {
      weights.push_back(static_cast<uint64_t>(((1 - mix) * share / sum + kMargin) * kScale));
    }
    *std::ranges::max_element(weights) +=
        kCertain - std::accumulate(weights.begin(), weights.end(), uint64_t{0});
  }
  return channel;
}

bool Channel::Valid() const {
  if (width < 1 || width >= size) return false;
  if (matrix.empty()) {
    return threshold < kCertain && __uint128_t{threshold} * size > __uint128_t{kCertain} * width;
  }
  const auto valid_row = [this](const std::vector<uint64_t>& row) {
    return row.size() == size && std::ranges::count(row, 0) == 0 &&
           std::accumulate(row.begin(), row.end(), __uint128_t{0}) == kCertain;
  };
  return width == 1 && matrix.size() == size && std::ranges::all_of(matrix, valid_row) &&
         !Invert(Probabilities()).empty();
}

long double Channel::Loss() const {
  if (matrix.empty()) {
    const __uint128_t inside = __uint128_t{threshold} * (size - width);
    const __uint128_t outside = __uint128_t{kCertain - threshold} * width;
    const auto [low, high] = std::minmax(inside, outside);
    return std::log1p(static_cast<long double>(high - low) / static_cast<long double>(low));
  }
  long double worst = 0;
  for (size_t y = 0; y < size; ++y) {
    const auto [low, high] =
        std::ranges::minmax_element(matrix, {}, [y](const auto& row) { return row[y]; });
    worst = std::max(worst, static_cast<long double>((*high)[y] - (*low)[y]) / (*low)[y]);
  }
  return std::log1p(worst);
}

double Channel::hit() const { return static_cast<double>(threshold / kScale); }

double Channel::stray() const {
  return static_cast<double>((width - threshold / kScale) / (size - 1));
}

double Channel::outside_likelihood() const { return static_cast<double>(std::exp(-Loss())); }

std::vector<std::vector<double>> Channel::Probabilities() const {
  std::vector<std::vector<double>> rows(size, std::vector<double>(size, stray()));
  for (size_t x = 0; x < size; ++x) {
    rows[x][x] = hit();
    if (matrix.empty()) continue;
    for (size_t y = 0; y < size; ++y) rows[x][y] = static_cast<double>(matrix[x][y] / kScale);
  }
  return rows;
}

}  // namespace twofold

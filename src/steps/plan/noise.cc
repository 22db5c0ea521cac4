#include "steps/plan/noise.h"

namespace twofold {
namespace {

/// The variance of the number of codes of one value in a report. `own` is 1 if the true code is
/// one of them, and `marked` counts the others. Given whether the true code is reported, the rest
/// is hypergeometric.
double CountVariance(const Channel& channel, double own, double marked) {
  const double others = channel.size - 1;
  const double share = marked / others;
  const auto within = [&](double draws) {
    return others > 1 ? draws * share * (1 - share) * (others - draws) / (others - 1) : 0;
  };
  const double p = channel.hit();
  return p * within(channel.width - 1) + (1 - p) * within(channel.width) +
         p * (1 - p) * (own - share) * (own - share);
}

}  // namespace

Noise NoiseOf(const Channel& channel, size_t values) {
  const double codes = static_cast<double>(channel.size) / static_cast<double>(values);
  const double gain = channel.hit() - channel.stray();
  return {.offset = codes * channel.stray(),
          .gain = gain,
          .present = CountVariance(channel, 1, codes - 1) / (gain * gain),
          .absent = CountVariance(channel, 0, codes) / (gain * gain)};
}

}  // namespace twofold

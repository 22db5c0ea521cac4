#include "randomize/sampler.h"

#include <bit>
#include <vector>

namespace twofold {
namespace {

// The subset samplers choose among the size − 1 values other than the true one by Floyd's
// algorithm: step j adds a uniform value up to j, or j itself if that one is taken. The last m
// steps give a uniform subset of m values, so the first step is skipped when the true value
// takes one place. The set is read off a bit mask, which forgets the order of the draws.

void SampleUniform(const Channel& channel, std::span<const Code> truths, RandomStream& random,
                   Code* sets) {
  const uint64_t others = channel.size - 1;
  const uint64_t threshold = channel.threshold;
  for (const Code truth : truths) {
    const uint64_t keep = -uint64_t{random.Chance(threshold)};
    uint64_t other = others == 1 ? 0 : random.Below(others);
    other += other >= truth;
    *sets++ = static_cast<Code>((truth & keep) | (other & ~keep));
  }
}

void SampleSmallSubset(const Channel& channel, std::span<const Code> truths, RandomStream& random,
                       Code* sets) {
  const uint32_t others = channel.size - 1;
  const uint32_t width = channel.width;
  const uint64_t threshold = channel.threshold;
  for (const Code truth : truths) {
    const uint64_t hit = random.Chance(threshold);
    uint64_t mask = (1 - hit) << random.Below(others - width + 1);
    for (uint32_t j = others - width + 1; j < others; ++j) {
      const uint64_t drawn = uint64_t{1} << random.Below(j + 1);
      mask |= drawn | uint64_t{(mask & drawn) != 0} << j;
    }
    const uint64_t below = mask & ((uint64_t{1} << truth) - 1);
    mask = below | hit << truth | (mask ^ below) << 1;
    for (uint32_t i = 0; i < width; ++i, mask &= mask - 1) {
      *sets++ = static_cast<Code>(std::countr_zero(mask));
    }
  }
}

void SampleLargeSubset(const Channel& channel, std::span<const Code> truths, RandomStream& random,
                       Code* sets) {
  const uint32_t others = channel.size - 1;
  std::vector<uint64_t> mask((channel.size + 63) / 64);
  const auto add = [&](uint64_t value) { mask[value / 64] |= uint64_t{1} << value % 64; };
  for (const Code truth : truths) {
    const auto skipping_truth = [truth](uint64_t other) { return other + (other >= truth); };
    const bool hit = random.Chance(channel.threshold);
    if (hit) add(truth);
    for (uint32_t j = others - channel.width + hit; j < others; ++j) {
      const uint64_t drawn = skipping_truth(random.Below(j + 1));
      add((mask[drawn / 64] >> drawn % 64 & 1) != 0 ? skipping_truth(j) : drawn);
    }
    for (size_t word = 0; word < mask.size(); ++word) {
      for (; mask[word] != 0; mask[word] &= mask[word] - 1) {
        *sets++ = static_cast<Code>(word * 64 + std::countr_zero(mask[word]));
      }
    }
  }
}

void SampleMatrix(const Channel& channel, std::span<const Code> truths, RandomStream& random,
                  Code* sets) {
  for (const Code truth : truths) {
    const std::vector<uint64_t>& weights = channel.matrix[truth];
    uint64_t point = random.Below(kCertain);
    Code report = 0;
    while (point >= weights[report]) point -= weights[report++];
    *sets++ = report;
  }
}

}  // namespace

void Sample(const Channel& channel, std::span<const Code> truths, RandomStream& random,
            Code* sets) {
  const auto sample = !channel.matrix.empty() ? SampleMatrix
                      : channel.width == 1    ? SampleUniform
                      : channel.size <= 64    ? SampleSmallSubset
                                              : SampleLargeSubset;
  sample(channel, truths, random, sets);
}

}  // namespace twofold

#include "privacy/mechanism/sampler.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "privacy/mechanism/bulk_draws.h"

namespace twofold {
namespace {

// The subset samplers choose among the size − 1 values other than the true one by Floyd's
// algorithm: step j adds a uniform value up to j, or j itself if that one is taken. The last m
// steps give a uniform subset of m values, so the first step is skipped when the true value
// takes one place. The set is read off a bit mask, which forgets the order of the draws.

/// How many people are drawn for together.
constexpr size_t kPeopleAtOnce = 1024;

void SampleUniform(const Channel& channel, std::span<const Code> truths, RandomStream& random,
                   Code* sets) {
  std::array<uint8_t, kPeopleAtOnce> hits;
  DrawChances(channel.threshold, random, std::span(hits).first(truths.size()));
  DrawBelow(channel.size - 1, random, {sets, truths.size()});
  for (size_t i = 0; i < truths.size(); ++i) {
    const Code truth = truths[i];
    const Code other = sets[i] + (sets[i] >= truth);
    const auto keep = static_cast<Code>(-hits[i]);
    sets[i] = (truth & keep) | (other & ~keep);
  }
}

void SampleSmallSubset(const Channel& channel, std::span<const Code> truths, RandomStream& random,
                       Code* sets) {
  const size_t people = truths.size();
  const uint32_t others = channel.size - 1;
  const uint32_t width = channel.width;
  std::array<uint8_t, kPeopleAtOnce> hits;
  std::array<uint16_t, kPeopleAtOnce> drawn;
  std::array<uint64_t, kPeopleAtOnce> masks;
  DrawChances(channel.threshold, random, std::span(hits).first(people));
  DrawBelow(others - width + 1, random, std::span(drawn).first(people));
  for (size_t i = 0; i < people; ++i) masks[i] = (uint64_t{1} - hits[i]) << drawn[i];
  for (uint32_t j = others - width + 1; j < others; ++j) {
    DrawBelow(j + 1, random, std::span(drawn).first(people));
    for (size_t i = 0; i < people; ++i) {
      masks[i] |= uint64_t{1} << drawn[i] | (masks[i] >> drawn[i] & 1) << j;
    }
  }
  for (size_t i = 0; i < people; ++i) {
    const uint64_t below = masks[i] & ((uint64_t{1} << truths[i]) - 1);
    uint64_t mask = below | uint64_t{hits[i]} << truths[i] | (masks[i] ^ below) << 1;
    for (uint32_t k = 0; k < width; ++k, mask &= mask - 1) {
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
  for (size_t first = 0; first < truths.size(); first += kPeopleAtOnce) {
    const size_t count = std::min(kPeopleAtOnce, truths.size() - first);
    sample(channel, truths.subspan(first, count), random, sets + first * channel.width);
  }
}

}  // namespace twofold

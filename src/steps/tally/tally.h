#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "privacy/mechanism/strategy.h"
#include "steps/plan/noise.h"

namespace twofold {

/// One column as one source reports it. The sources of a plan are its questions, followed by one
/// for each schema column, which is in use if that column is kept and has a domain.
struct View {
  size_t source = 0;
  size_t column = 0;
  bool operator==(const View&) const = default;
};

/// Two views whose co-occurrences are counted.
struct Crossing {
  View first;
  View second;
  bool operator==(const Crossing&) const = default;
};

/// The counts of some people.
struct Counts {
  uint64_t rows = 0;
  /// For each source, how often each code was reported.
  std::vector<std::vector<uint64_t>> codes;
  /// For each crossing, how often values a and b were reported together, at a · size(b) + b.
  std::vector<std::vector<uint64_t>> together;

  Counts& operator+=(const Counts& other);
};

/// All that the estimators may know: integers, which merge by addition.
struct Tally {
  std::shared_ptr<const Plan> plan;
  std::vector<Crossing> crossings;
  std::array<Counts, 2> folds;
  /// What a curator measured. The tally of a part of a table lacks these, and they do not merge.
  NoisyTables tables;

  [[nodiscard]] uint64_t rows() const { return folds[0].rows + folds[1].rows; }
  [[nodiscard]] Counts Total() const;

  /// `other` has the same plan and crossings.
  Tally& operator+=(const Tally& other);
};

/// The crossings of a plan: those that some person reports, smallest first, up to a bound on the
/// number of cells.
[[nodiscard]] std::vector<Crossing> ChooseCrossings(const Plan& plan);

[[nodiscard]] Tally EmptyTally(std::shared_ptr<const Plan> plan, std::vector<Crossing> crossings);
[[nodiscard]] Tally EmptyTally(const std::shared_ptr<const Plan>& plan);

/// Refuses a tally of another plan, which messages call `name`.
void RequireTallyOf(const Plan& plan, const Tally& tally, const std::string& name);

/// Every view that the plan has.
[[nodiscard]] std::vector<View> Views(const Plan& plan);

/// The channel of a source, or null for a kept column.
[[nodiscard]] const Channel* ChannelOf(const Plan& plan, size_t source);
/// How many codes a source reports for each person who has it.
[[nodiscard]] size_t WidthOf(const Plan& plan, size_t source);
[[nodiscard]] Noise NoiseOf(const Plan& plan, View view);
/// The value that each code of the view's source gives to its column.
[[nodiscard]] std::vector<Code> ValuesOfCodes(const Plan& plan, View view);

}  // namespace twofold

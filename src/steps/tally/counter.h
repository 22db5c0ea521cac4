#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "steps/reports/reports.h"
#include "steps/tally/tally.h"

namespace twofold {

/// Adds reports to a tally. Each thread needs its own.
class Counter {
 public:
  explicit Counter(Tally start);

  /// The kept codes of `reports` must be filled in.
  void Add(const Reports& reports);

  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  /// A source's answers within a batch.
  struct Run {
    std::span<const uint32_t> rows;
    std::span<const Code> codes;
    size_t width;
  };

  [[nodiscard]] Run RunOf(const Reports& reports, size_t source) const;
  void CountCodes(const Reports& reports, size_t source);
  void CountByRow(const Reports& reports, size_t crossing);
  void CountBySlice(const Reports& reports);

  Tally tally_;
  /// A crossing is counted in the cheaper of two ways: code by code, or as bit slices, with an AND
  /// and a population count for every cell.
  std::vector<size_t> by_row_;
  std::vector<size_t> by_slice_;
  /// For each source, the number of its first slice, or kNoSlices.
  std::vector<size_t> first_slice_;
  size_t slice_count_ = 0;
  /// For each source and each of its columns, the value of each code.
  std::vector<std::array<std::vector<Code>, kAutoColumns>> values_;
  std::vector<uint32_t> everybody_;
  std::vector<uint32_t> places_;
  std::vector<uint64_t> slices_;
};

}  // namespace twofold

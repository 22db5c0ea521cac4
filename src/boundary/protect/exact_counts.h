#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "input/raw_batch.h"
#include "privacy/mechanism/strategy.h"
#include "privacy/random/key.h"

namespace twofold {

/// The true counts of a plan's tables. They are as secret as the rows. They merge by addition, so
/// threads and machines count apart, and the noise is added once.
class ExactCounts {
 public:
  /// `plan` must outlive this.
  explicit ExactCounts(const Plan& plan);
  /// From what Pack gave under the same plan.
  ExactCounts(const Plan& plan, std::string_view packed);
  ExactCounts(ExactCounts&&) = default;

  /// Each record adds one to exactly one cell of each table. `raw` has as many for each person as
  /// the plan says, and `kept` each person's codes in the kept columns.
  void Add(const RawBatch& raw, const CodeBatch& kept);
  /// `other` has the same plan.
  ExactCounts& operator+=(const ExactCounts& other);

  /// The number of people and then every cell, as 64-bit integers. They add up one by one.
  [[nodiscard]] std::string Pack() const;

  [[nodiscard]] uint64_t rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::vector<uint64_t>>& tables() const { return tables_; }

 private:
  const Plan& plan_;
  uint64_t rows_ = 0;
  std::vector<std::vector<uint64_t>> tables_;
};

/// The privacy boundary of a curator. The first round adds noise to the tables of single columns.
/// The second joins the bins of numbers into runs, as those noisy tables suggest, and adds noise to
/// the other tables. Consumes `counts`, because a second draw would spend the budget again.
[[nodiscard]] NoisyTables AddNoise(ExactCounts counts, const Plan& plan, const Key& key);

}  // namespace twofold

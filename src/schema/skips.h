#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "schema/schema.h"

namespace twofold {

/// Makes a raw answer missing where its question did not apply. That is a fixed function of each
/// person's own cells, so it may come before the noise. Safe to share between threads.
class SkipMender {
 public:
  explicit SkipMender(const Schema& schema);

  /// The kept columns that a condition names, ascending.
  [[nodiscard]] const std::vector<size_t>& kept() const { return kept_; }

  /// `codes` has the protected columns and those kept ones. Returns how many answers it changed in
  /// each of the schema's columns, or nothing if the schema has no skip pattern.
  std::vector<uint64_t> Mend(CodeBatch& codes) const;

 private:
  struct Condition {
    size_t column;
    /// For each code of that column, whether the question applies.
    std::vector<uint8_t> applies;
  };
  struct Skip {
    size_t column;
    Code missing;
    std::vector<Condition> conditions;
  };
  /// Each comes after those of the columns that it rests on.
  std::vector<Skip> skips_;
  std::vector<size_t> kept_;
};

/// For each protected column, the columns whose cells decide its code: itself, and those that it
/// rests on through `since`, `applies_if` or as a time of day. Each list is ascending.
[[nodiscard]] std::vector<std::vector<size_t>> CellsThatDecide(const Schema& schema);

/// Tells the operator how many answers were `mended` in each column. Empty if there was none.
[[nodiscard]] std::string DescribeMended(const Schema& schema, std::span<const uint64_t> mended);

}  // namespace twofold

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "schema/schema.h"

// The entries of `merge` that stand for many spellings: prefixes and ranges.

namespace twofold {

class SchemaNode;

/// Adds the rule that `node` holds to `column`. It is an input error if one cell could be in two
/// ranges, or if a prefix is there twice.
void ReadMergeRule(const SchemaNode& node, Code code, Column& column);
[[nodiscard]] Json MergeRuleToJson(const MergeRule& rule);

/// Finds the rule for a cell: that of the longest prefix in any letter case, or else a range.
class MergeMatcher {
 public:
  explicit MergeMatcher(const std::vector<MergeRule>& rules = {});

  /// `kNoCode` if there is none.
  [[nodiscard]] Code Match(std::string_view trimmed, char decimal) const;

 private:
  struct NumberRange {
    double from;
    double below;
    Code code;
  };

  /// Folded, with the longest prefixes first and the ranges last.
  std::vector<MergeRule> texts_;
  std::vector<NumberRange> numbers_;
};

}  // namespace twofold

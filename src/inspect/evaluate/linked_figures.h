#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "inspect/evaluate/coded_table.h"
#include "inspect/evaluate/distribution.h"
#include "inspect/evaluate/figures.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// One figure of each column or group: for the release, the resample and the shuffle.
using Distanced = std::array<std::vector<double>, 3>;

/// A table of the original, and in that order the three that it is compared with.
struct Compared {
  const CodedTable& original;
  std::array<CodedTable, 3> others;
  std::vector<std::string> names;
};

/// Puts figure `i` of each of the three in `target`, under `key`.
void PutOne(Json& target, const char* key, const Distanced& figures, size_t i);

[[nodiscard]] std::vector<std::string> LabelsOf(const Column& column);

/// Measures distances between linked tables and their release, and gathers them for the result.
class LinkedFigures {
 public:
  LinkedFigures(size_t threads, Monitor& monitor);

  /// Nothing if the original has no rows, and the greatest distance if only another has none.
  [[nodiscard]] Distanced Between(const Compared& tables, const std::vector<Group>& groups,
                                  Counting counting = Counting::kRows) const;

  /// Puts the means of `figures` in `target`. They also count toward the overall means of `key`.
  void Record(Json& target, const char* key, const Distanced& figures);
  /// Records the distances of `pairs`, and lists each.
  void ComparePairs(const Compared& tables, const std::vector<Group>& pairs, Json& target,
                    const char* key);
  /// Lists column `at` of `tables`. One without rows in the original has no figures.
  Json& AddColumn(const Compared& tables, size_t at, const Column& column,
                  const NumberMoments& original = {}, const NumberMoments& released = {});
  [[nodiscard]] Json CompareWeighted(const Compared& tables, const std::string& weight,
                                     const std::vector<Group>& columns,
                                     const std::vector<Group>& pairs);

  /// Puts the overall means in `result`, then `tables` and `links`, and then all that was listed.
  void Finish(Json tables, Json links, Json& result);

 private:
  size_t threads_;
  std::function<void(size_t)> poll_;
  std::map<std::string, Distanced> all_;
  Json columns_ = Json::array();
  Json pairs_ = Json::array();
  /// The figures of the first table with a weight, and the distances of all that it weighs.
  Json weighted_;
  std::map<std::string, Distanced> all_weighted_;
};

}  // namespace twofold

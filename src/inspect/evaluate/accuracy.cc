#include "inspect/evaluate/accuracy.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/names.h"
#include "inspect/evaluate/combinations.h"
#include "inspect/evaluate/copies.h"
#include "inspect/evaluate/findings.h"
#include "inspect/evaluate/verdict.h"

namespace twofold {
namespace {

// The result lists each pair that it compares. This many are all those of 200 columns.
constexpr uint64_t kMostPairs = 20'000;
// Triples are sampled once they would take more than this many row visits, some seconds' work.
constexpr uint64_t kTripleVisits = 2'000'000'000;
constexpr uint64_t kFewestTriples = 1000;
constexpr uint64_t kMostTriples = 200'000;

/// One figure of each column or group, for the release and for the two yardsticks.
using Series = std::vector<std::vector<double>>;

Errors At(const Series& series, size_t i) { return {series[0][i], series[1][i], series[2][i]}; }

std::optional<Errors> MeanOf(const Series& series) {
  if (series[0].empty()) return std::nullopt;
  return Errors{Mean(series[0]), Mean(series[1]), Mean(series[2])};
}

/// Sets `key` in `target` and in its "resampled" and "shuffled" objects.
void Put(Json& target, const char* key, const std::optional<Errors>& errors) {
  target[key] = errors ? Json(errors->released) : Json();
  target["resampled"][key] = errors ? Json(errors->resampled) : Json();
  target["shuffled"][key] = errors ? Json(errors->shuffled) : Json();
}

/// How many groups a figure rests on, with a note if they are a sample.
Json Coverage(const Groups& groups, std::string_view figure, std::string_view noun,
              std::vector<std::string>& notes) {
  if (groups.chosen.size() < groups.total) {
    notes.push_back(fmt::format("{} is the mean over a fixed random sample of {} of the {}.",
                                figure, Counted(groups.chosen.size(), noun),
                                Counted(groups.total, "possible", "possible")));
  }
  return {{"compared", groups.chosen.size()}, {"total", groups.total}};
}

class Comparison {
 public:
  Comparison(const TablePair& pair, bool aligned, size_t threads, Monitor& monitor)
      : pair_(pair), aligned_(aligned), threads_(threads), monitor_(monitor) {
    for (const ComparedColumn& column : pair.columns) is_protected_.push_back(column.is_protected);
    const auto poll = [&monitor] { monitor.Progress("making the yardsticks", 0, 0); };
    resampled_ = Resampled(pair.original, pair.released.rows(), poll);
    shuffled_ = ColumnsShuffled(pair.original, is_protected_, poll);
  }

  void AddTo(const Json* receipt, Json& result, std::vector<std::string>& notes) {
    Json columns = CompareColumns();
    const Groups pairs = ChooseGroups(is_protected_, 2, kMostPairs);
    const size_t rows = std::max(pair_.original.rows(), pair_.released.rows());
    const uint64_t most_triples = pairs.total > kMostPairs ? kMostPairs : kMostTriples;
    const Groups triples = ChooseGroups(
        is_protected_, 3, std::clamp(kTripleVisits / rows, kFewestTriples, most_triples));
    const Series tvd2 = Compare(pairs, "comparing pairs");
    const Series tvd3 = Compare(triples, "comparing triples");

    for (const char* key : {"kl", "kl_normal", "tvd1", "tvd2", "tvd3", "unchanged"}) result[key];
    Put(result, "kl", MeanOf(kl_));
    Put(result, "kl_normal", MeanOf(kl_normal_));
    Put(result, "tvd1", MeanOf(tvd1_));
    Put(result, "tvd2", MeanOf(tvd2));
    Put(result, "tvd3", MeanOf(tvd3));
    Put(result, "unchanged", MeanOf(unchanged_));
    result["pair_counts"] = Coverage(pairs, "tvd2", "pair", notes);
    result["triples"] = Coverage(triples, "tvd3", "triple", notes);
    for (const char* key : {"danger", "conclusion", "verdict"}) result[key];
    result["columns"] = std::move(columns);
    result["pairs"] = Json::array();
    for (size_t p = 0; p < pairs.chosen.size(); ++p) {
      Json entry = {{"columns", Json::array({pair_.columns[pairs.chosen[p][0]].name,
                                             pair_.columns[pairs.chosen[p][1]].name})}};
      Put(entry, "tvd2", At(tvd2, p));
      result["pairs"].push_back(std::move(entry));
    }
    if (pair_.weight) result["weighted"] = CompareWeighted(pairs);
    AddFindings(DescribeCopying(pair_.original, pair_.released, is_protected_, receipt != nullptr,
                                monitor_),
                receipt, result, notes);
    result["combinations"] =
        InventedCombinations(pair_, pairs.chosen, "[[forbid]]", threads_, monitor_);
  }

 private:
  [[nodiscard]] std::array<const CodedTable*, 3> others() const {
    return {&pair_.released, &resampled_, &shuffled_};
  }

  Series Compare(const Groups& groups, std::string_view stage,
                 Counting counting = Counting::kRows) {
    const auto poll = [&](size_t done) { monitor_.Progress(stage, done, groups.chosen.size()); };
    return Distances(pair_.original, others(), groups.chosen, threads_, poll, counting);
  }

  Json CompareWeighted(const Groups& pairs) {
    Json weighted =
        StartWeighted(pair_.columns[*pair_.weight].name, pair_.original, pair_.released);
    constexpr std::string_view kStage = "comparing with weights";
    Put(weighted, "tvd1",
        MeanOf(Compare(ChooseGroups(is_protected_, 1), kStage, Counting::kWeights)));
    Put(weighted, "tvd2", MeanOf(Compare(pairs, kStage, Counting::kWeights)));
    return weighted;
  }

  Json CompareColumns() {
    Json columns = Json::array();
    for (size_t c = 0; c < pair_.columns.size(); ++c) {
      monitor_.Progress("comparing columns", c, pair_.columns.size());
      const ComparedColumn& column = pair_.columns[c];
      Json entry = {{"name", column.name},
                    {"role", Name(column.is_protected ? Role::kProtect : Role::kKeep)}};
      if (column.is_protected) CompareColumn(c, entry);
      columns.push_back(std::move(entry));
    }
    return columns;
  }

  void CompareColumn(size_t c, Json& entry) {
    const ComparedColumn& column = pair_.columns[c];
    const Histogram original = CountValues(pair_.original, c);
    for (size_t t = 0; t < others().size(); ++t) {
      const Histogram other = CountValues(*others()[t], c);
      kl_[t].push_back(KlDivergence(original, other));
      kl_normal_[t].push_back(NormalKl(original, other));
      tvd1_[t].push_back(TotalVariation(original, other));
      if (aligned_) {
        unchanged_[t].push_back(Agreement(pair_.original.columns[c], others()[t]->columns[c]));
      }
    }
    const size_t last = kl_[0].size() - 1;
    for (const char* key : {"kl", "kl_normal", "tvd1", "unchanged"}) entry[key];
    Put(entry, "kl", At(kl_, last));
    Put(entry, "kl_normal", At(kl_normal_, last));
    Put(entry, "tvd1", At(tvd1_, last));
    Put(entry, "unchanged", aligned_ ? std::optional(At(unchanged_, last)) : std::nullopt);
    if (original.size() <= kMaxValues + 1) entry["values"] = column.labels;
    if (column.unlisted > 0) entry["unlisted"] = column.unlisted;
    entry["original"] = Distribution(pair_.original, c, column.original_numbers);
    entry["released"] = Distribution(pair_.released, c, column.released_numbers);
    CompareNumbers(column.original_numbers.sample, column.released_numbers.sample, entry);
  }

  const TablePair& pair_;
  bool aligned_;
  size_t threads_;
  Monitor& monitor_;
  std::vector<bool> is_protected_;
  CodedTable resampled_;
  CodedTable shuffled_;
  Series kl_ = Series(3);
  Series kl_normal_ = Series(3);
  Series tvd1_ = Series(3);
  Series unchanged_ = Series(3);
};

}  // namespace

void AddAccuracy(const TablePair& pair, bool aligned, const Json* receipt, size_t threads,
                 Monitor& monitor, Json& result, std::vector<std::string>& notes) {
  Comparison(pair, aligned, threads, monitor).AddTo(receipt, result, notes);
}

}  // namespace twofold

#include "inspect/evaluate/accuracy.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/names.h"
#include "inspect/evaluate/verdict.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/numbers.h"

namespace twofold {
namespace {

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

Json Distribution(const Histogram& counts, size_t rows, const std::optional<Moments>& numbers) {
  const Moments moments = MomentsOf(counts);
  Json json = {{"mean", moments.mean}, {"variance", moments.variance}};
  if (numbers) json["numbers"] = {{"mean", numbers->mean}, {"variance", numbers->variance}};
  if (counts.size() > kMaxValues + 1) return json;
  for (const uint32_t count : counts) json["shares"].push_back(static_cast<double>(count) / rows);
  return json;
}

/// A good mean over many columns can hide a few that are useless.
void NoteFarColumns(const Json& columns, std::vector<std::string>& notes) {
  constexpr size_t kNamed = 5;
  std::vector<std::string> far;
  for (const Json* column : Worst(columns, "tvd1", columns.size())) {
    const double error = column->at("tvd1");
    if (!IsFar({error, column->at("resampled").at("tvd1")})) continue;
    far.push_back(
        fmt::format("\"{}\" ({})", column->at("name").get<std::string>(), Percent(error)));
  }
  if (far.empty()) return;
  if (far.size() > kNamed + 1) {
    far[kNamed] = fmt::format("and {} more", far.size() - kNamed);
    far.resize(kNamed + 1);
  }
  notes.push_back(fmt::format("Far from the original: {}.", fmt::join(far, ", ")));
}

class Comparison {
 public:
  Comparison(const TablePair& pair, size_t threads, Monitor& monitor)
      : pair_(pair), threads_(threads), monitor_(monitor) {
    for (const ComparedColumn& column : pair.columns) is_protected_.push_back(column.is_protected);
    resampled_ = Resampled(pair.original, pair.released.rows());
    shuffled_ = ColumnsShuffled(pair.original, is_protected_);
  }

  void AddTo(Json& result, std::vector<std::string>& notes) {
    const Json columns = CompareColumns();
    const Groups pairs = ChooseGroups(is_protected_, 2);
    const size_t rows = std::max(pair_.original.rows(), pair_.released.rows());
    const Groups triples = ChooseGroups(
        is_protected_, 3, std::clamp(kTripleVisits / rows, kFewestTriples, kMostTriples));
    const Series tvd2 = Compare(pairs, "comparing pairs");
    const Series tvd3 = Compare(triples, "comparing triples");

    for (const char* key : {"kl", "kl_normal", "tvd1", "tvd2", "tvd3", "unchanged"}) result[key];
    Put(result, "kl", MeanOf(kl_));
    Put(result, "kl_normal", MeanOf(kl_normal_));
    Put(result, "tvd1", MeanOf(tvd1_));
    Put(result, "tvd2", MeanOf(tvd2));
    Put(result, "tvd3", MeanOf(tvd3));
    Put(result, "unchanged", MeanOf(unchanged_));
    result["triples"] = {{"compared", triples.chosen.size()}, {"total", triples.total}};
    if (triples.chosen.size() < triples.total) {
      notes.push_back(fmt::format("tvd3 is the mean over a fixed random sample of {} of the {}.",
                                  Counted(triples.chosen.size(), "triple"),
                                  Counted(triples.total, "possible", "possible")));
    }
    result["verdict"] = Verdict(*MeanOf(tvd1_), MeanOf(tvd2));
    std::vector<Errors> each_pair(pairs.chosen.size());
    for (size_t p = 0; p < each_pair.size(); ++p) each_pair[p] = At(tvd2, p);
    if (const auto strongest = OnStrongestPairs(each_pair)) result["verdict"].push_back(*strongest);
    NoteFarColumns(columns, notes);
    result["columns"] = columns;
    result["pairs"] = Json::array();
    for (size_t p = 0; p < pairs.chosen.size(); ++p) {
      Json entry = {{"columns", Json::array({pair_.columns[pairs.chosen[p][0]].name,
                                             pair_.columns[pairs.chosen[p][1]].name})}};
      Put(entry, "tvd2", At(tvd2, p));
      result["pairs"].push_back(std::move(entry));
    }
  }

 private:
  [[nodiscard]] std::array<const CodedTable*, 3> others() const {
    return {&pair_.released, &resampled_, &shuffled_};
  }

  Series Compare(const Groups& groups, std::string_view stage) {
    return Distances(pair_.original, others(), groups.chosen, threads_,
                     [&](size_t done) { monitor_.Progress(stage, done, groups.chosen.size()); });
  }

  Json CompareColumns() {
    Json columns = Json::array();
    for (size_t c = 0; c < pair_.columns.size(); ++c) {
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
    const bool same_rows = pair_.original.rows() == pair_.released.rows();
    for (size_t t = 0; t < others().size(); ++t) {
      const Histogram other = CountValues(*others()[t], c);
      kl_[t].push_back(KlDivergence(original, other));
      kl_normal_[t].push_back(NormalKl(original, other));
      tvd1_[t].push_back(TotalVariation(original, other));
      if (same_rows) {
        unchanged_[t].push_back(Agreement(pair_.original.columns[c], others()[t]->columns[c]));
      }
    }
    const size_t last = kl_[0].size() - 1;
    for (const char* key : {"kl", "kl_normal", "tvd1", "unchanged"}) entry[key];
    Put(entry, "kl", At(kl_, last));
    Put(entry, "kl_normal", At(kl_normal_, last));
    Put(entry, "tvd1", At(tvd1_, last));
    Put(entry, "unchanged", same_rows ? std::optional(At(unchanged_, last)) : std::nullopt);
    if (original.size() <= kMaxValues + 1) entry["values"] = column.labels;
    entry["original"] = Distribution(original, pair_.original.rows(), column.original_numbers);
    entry["released"] = Distribution(CountValues(pair_.released, c), pair_.released.rows(),
                                     column.released_numbers);
  }

  const TablePair& pair_;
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

void AddAccuracy(const TablePair& pair, size_t threads, Monitor& monitor, Json& result,
                 std::vector<std::string>& notes) {
  Comparison(pair, threads, monitor).AddTo(result, notes);
}

}  // namespace twofold

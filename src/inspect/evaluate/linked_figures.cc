#include "inspect/evaluate/linked_figures.h"

#include <algorithm>

#include "inspect/evaluate/number_errors.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

void PutMeans(Json& target, const char* key, const Distanced& figures) {
  const auto mean = [&](size_t i) { return figures[i].empty() ? Json() : Json(Mean(figures[i])); };
  target[key] = mean(0);
  target["resampled"][key] = mean(1);
  target["shuffled"][key] = mean(2);
}

void Append(const Distanced& figures, Distanced& all) {
  for (size_t i = 0; i < figures.size(); ++i)
    std::ranges::copy(figures[i], std::back_inserter(all[i]));
}

}  // namespace

void PutOne(Json& target, const char* key, const Distanced& figures, size_t i) {
  PutMeans(target, key, {{{figures[0][i]}, {figures[1][i]}, {figures[2][i]}}});
}

std::vector<std::string> LabelsOf(const Column& column) {
  std::vector<std::string> labels(column.size());
  for (size_t v = 0; v < labels.size(); ++v) labels[v] = DescribeCode(column, static_cast<Code>(v));
  return labels;
}

LinkedFigures::LinkedFigures(size_t threads, Monitor& monitor)
    : threads_(threads), poll_([&monitor](size_t) { monitor.Progress("Comparing", 0, 0); }) {}

Distanced LinkedFigures::Between(const Compared& tables, const std::vector<Group>& groups,
                                 Counting counting) const {
  Distanced figures;
  for (size_t i = 0; i < figures.size() && tables.original.rows() > 0 && !groups.empty(); ++i) {
    const CodedTable& other = tables.others[i];
    figures[i] = other.rows() == 0 ? std::vector<double>(groups.size(), 1)
                                   : Distances(tables.original, std::array{&other}, groups,
                                               threads_, poll_, counting)[0];
  }
  return figures;
}

void LinkedFigures::Record(Json& target, const char* key, const Distanced& figures) {
  Append(figures, all_[key]);
  PutMeans(target, key, figures);
}

void LinkedFigures::ComparePairs(const Compared& tables, const std::vector<Group>& pairs,
                                 Json& target, const char* key) {
  const Distanced figures = Between(tables, pairs);
  Record(target, key, figures);
  for (size_t p = 0; p < figures[0].size(); ++p) {
    Json pair = {{"columns", Json::array({tables.names[pairs[p][0]], tables.names[pairs[p][1]]})}};
    PutOne(pair, "tvd2", figures, p);
    pairs_.push_back(std::move(pair));
  }
}

Json& LinkedFigures::AddColumn(const Compared& tables, size_t at, const Column& column,
                               const NumberMoments& original, const NumberMoments& released) {
  Json& entry =
      columns_.emplace_back(Json{{"name", tables.names[at]}, {"role", Name(column.role)}});
  if (!column.is_protected() || tables.original.rows() == 0) return entry;
  PutOne(entry, "tvd1", Between(tables, {{at}}), 0);
  if (column.size() <= kMaxValues + 1) entry["values"] = LabelsOf(column);
  entry["original"] = Distribution(tables.original, at, original);
  entry["released"] = Distribution(tables.others[0], at, released);
  CompareNumbers(original.sample, released.sample, entry);
  return entry;
}

Json LinkedFigures::CompareWeighted(const Compared& tables, const std::string& weight,
                                    const std::vector<Group>& columns,
                                    const std::vector<Group>& pairs) {
  Json weighted = StartWeighted(weight, tables.original, tables.others[0]);
  if (weighted_.is_null()) weighted_ = weighted;
  for (const auto& [key, groups] : {std::pair("tvd1", &columns), std::pair("tvd2", &pairs)}) {
    const Distanced figures = Between(tables, *groups, Counting::kWeights);
    PutMeans(weighted, key, figures);
    if (weighted_["column"] == Json(weight)) Append(figures, all_weighted_[key]);
  }
  return weighted;
}

void LinkedFigures::Finish(Json tables, Json links, Json& result) {
  for (const char* key : {"kl", "tvd1", "tvd2", "tvd3", "tvd_children", "tvd_join",
                          "tvd_children_join", "tvd_first", "tvd_next"}) {
    PutMeans(result, key, all_[key]);
  }
  result["tables"] = std::move(tables);
  result["links"] = std::move(links);
  result["columns"] = std::move(columns_);
  result["pairs"] = std::move(pairs_);
  if (!weighted_.is_null()) {
    for (const char* key : {"tvd1", "tvd2"}) PutMeans(weighted_, key, all_weighted_[key]);
    result["weighted"] = std::move(weighted_);
  }
}

}  // namespace twofold

#include "inspect/evaluate/compare_link.h"

#include <fmt/format.h>

#include <algorithm>

namespace twofold {
namespace {

/// The first rows, and each column with itself one row earlier. `order_by` is left out of both.
void CompareSequence(const LinkedPair& both, size_t t, LinkedFigures& figures, Json& link) {
  const PrivateTable& child = both.schema.tables[t];
  const std::vector<std::string> names = both.CodedNames(t);
  std::vector<Group> alone;
  std::vector<Group> steps;
  for (size_t at = 0; at < names.size(); ++at) {
    if (child.order_by && names[at] == both.schema.NameOf(t, *child.order_by)) continue;
    alone.push_back({at});
    steps.push_back({at, names.size() + at});
  }
  const LinkedSide::Sequenced& was = both.before.sequenced(t);
  const LinkedSide::Sequenced& is = both.after.sequenced(t);
  const CodedTable first = both.before.AtRows(t, {&was.first});
  figures.Record(
      link, "tvd_first",
      figures.Between({first,
                       {both.after.AtRows(t, {&is.first}),
                        both.before.Resampled(first, t, was.first), both.before.table(t)}},
                      alone));
  const CodedTable next = both.before.AtRows(t, {&was.previous, &was.later});
  std::vector<bool> later(names.size());
  later.resize(2 * names.size(), true);
  const Distanced distances =
      figures.Between({next,
                       {both.after.AtRows(t, {&is.previous, &is.later}),
                        both.before.Resampled(next, t, was.later), ColumnsShuffled(next, later)}},
                      steps);
  figures.Record(link, "tvd_next", distances);
  link["transitions"] = Json::array();
  for (size_t i = 0; i < distances[0].size(); ++i)
    PutOne(link["transitions"].emplace_back(Json{{"column", names[steps[i][0]]}}), "tvd_next",
           distances, i);
}

}  // namespace

Json CompareLink(const LinkedPair& both, size_t t, LinkedFigures& figures) {
  const PrivateTable& child = both.schema.tables[t];
  const CodedTable original = both.before.Counts(t);
  const Compared counts{
      original,
      {both.after.Counts(t), both.before.Resampled(original, child.parent()), original},
      {fmt::format("count({})", child.name)}};
  Json link = {{"parent", both.schema.tables[child.parent()].name}, {"child", child.name}};
  figures.Record(link, "tvd_children", figures.Between(counts, {{0}}));
  figures.AddColumn(counts, 0, child.count);

  const CodedTable join = both.before.Join(t);
  const size_t first_own = 1 + both.before.table(child.parent()).columns.size();
  std::vector<bool> own(join.columns.size());
  std::vector<Group> with_count;
  std::vector<Group> with_parent;
  for (size_t c = first_own; c < own.size(); ++c) {
    own[c] = true;
    with_count.push_back({0, c});
    for (size_t above = 1; above < first_own; ++above) with_parent.push_back({above, c});
  }
  Compared joins{join,
                 {both.after.Join(t), both.before.Resampled(join, t), ColumnsShuffled(join, own)},
                 counts.names};
  for (const size_t from : {child.parent(), t})
    std::ranges::copy(both.CodedNames(from), std::back_inserter(joins.names));
  figures.ComparePairs(joins, with_parent, link, "tvd_join");
  figures.ComparePairs(joins, with_count, link, "tvd_children_join");
  CompareSequence(both, t, figures, link);
  link["children"] = {{"bins", child.count.bins},
                      {"original", CountValues(original, 0)},
                      {"released", CountValues(counts.others[0], 0)}};
  return link;
}

}  // namespace twofold

#include "inspect/evaluate/evaluate_linked.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "base/progress_only.h"
#include "base/text.h"
#include "input/column_match.h"
#include "inspect/evaluate/combinations.h"
#include "inspect/evaluate/copies.h"
#include "inspect/evaluate/findings.h"
#include "inspect/evaluate/linked_side.h"
#include "inspect/prepare/prepare.h"
#include "schema/schema_io.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// Kept columns that declare values or bins are read as the protected ones are.
LinkedSchema Coding(LinkedSchema schema) {
  for (PrivateTable& table : schema.tables) {
    for (Column& column : table.schema.columns) {
      if (!column.is_protected()) column.bands.clear();
      if (column.coded()) {
        column.role = Role::kProtect;
      } else if (!column.weight) {
        column.role = Role::kDrop;
      }
    }
  }
  return schema;
}

/// A release always has a header, and is not saved as the original was.
LinkedSchema AsReleased(LinkedSchema schema) {
  for (PrivateTable& table : schema.tables) {
    table.schema.header = true;
    table.schema.reading = {};
    for (size_t c = 0; c < table.schema.columns.size(); ++c) {
      if (!table.schema.columns[c].bands.empty())
        table.schema.columns[c] = AsPublished(table.schema, c);
    }
  }
  return schema;
}

/// Drops the columns that the release does not have.
LinkedSchema AsFarAsReleased(LinkedSchema schema, const LinkedInput& released) {
  const LinkedSchema headed = AsReleased(schema);
  for (size_t t = 0; t < schema.tables.size(); ++t) {
    const Schema& expected = headed.tables[t].schema;
    const auto positions =
        FindColumns(expected, released.at(schema.tables[t].name).open(&expected)->info());
    for (size_t c = 0; c < positions.size(); ++c) {
      if (!positions[c]) schema.tables[t].schema.columns[c].role = Role::kDrop;
    }
    PrivateTable& table = schema.tables[t];
    const auto lacks = [&](size_t c) { return !positions[c]; };
    if (table.order_by && lacks(*table.order_by)) table.order_by.reset();
    if (std::ranges::any_of(table.schema.sequence.first, lacks, &ColumnCodes::column))
      table.schema.sequence.first.clear();
  }
  return schema;
}

class LinkedComparison {
 public:
  LinkedComparison(const LinkedSchema& schema, const LinkedInput& original,
                   const LinkedInput& released, const Json* receipt, size_t threads,
                   Monitor& monitor)
      : schema_(AsFarAsReleased(schema, released)),
        coding_(Coding(schema_)),
        headed_(AsReleased(coding_)),
        before_(coding_, original, monitor),
        after_(headed_, released, monitor),
        receipt_(receipt),
        threads_(threads),
        monitor_(monitor),
        poll_([&monitor](size_t) { monitor.Progress("Comparing", 0, 0); }) {}

  Json Run() {
    Json tables = Json::array();
    Json links = Json::array();
    for (size_t t = 0; t < schema_.tables.size(); ++t) {
      if (t > 0) links.push_back(CompareLink(t));
      tables.push_back(CompareTable(t));
    }
    Json result = StartStored("linked-evaluation");
    result["private"] = true;
    result["unit"] = schema_.tables[0].name;
    for (const char* key : {"kl", "tvd1", "tvd2", "tvd3", "tvd_children", "tvd_join",
                            "tvd_children_join", "tvd_first", "tvd_next"}) {
      PutMeans(result, key, all_[key]);
    }
    result["tables"] = std::move(tables);
    result["links"] = std::move(links);
    result["columns"] = std::move(columns_);
    result["pairs"] = std::move(pairs_);
    std::vector<std::string> notes;
    if (!weighted_.is_null()) {
      for (const char* key : {"tvd1", "tvd2"}) PutMeans(weighted_, key, all_weighted_[key]);
      result["weighted"] = std::move(weighted_);
    }
    AddFindings(copying_, receipt_, result, notes);
    std::ranges::stable_sort(combinations_, std::greater(),
                             [](const Json& one) { return one.at("rows").get<uint64_t>(); });
    result["combinations"] = std::move(combinations_);
    result["notes"] = notes;
    return result;
  }

 private:
  /// One figure of each column or group: for the release, the resample and the shuffle.
  using Distanced = std::array<std::vector<double>, 3>;

  /// A table of the original, and in that order the three that it is compared with.
  struct Compared {
    const CodedTable& original;
    std::array<CodedTable, 3> others;
    std::vector<std::string> names;
  };

  static void PutMeans(Json& target, const char* key, const Distanced& figures) {
    const auto mean = [&](size_t i) {
      return figures[i].empty() ? Json() : Json(Mean(figures[i]));
    };
    target[key] = mean(0);
    target["resampled"][key] = mean(1);
    target["shuffled"][key] = mean(2);
  }

  static void PutOne(Json& target, const char* key, const Distanced& figures, size_t i) {
    PutMeans(target, key, {{{figures[0][i]}, {figures[1][i]}, {figures[2][i]}}});
  }

  static void Append(const Distanced& figures, Distanced& all) {
    for (size_t i = 0; i < figures.size(); ++i)
      std::ranges::copy(figures[i], std::back_inserter(all[i]));
  }

  /// Puts the means of `figures` in `target`. They also count toward the overall means of `key`.
  void Record(Json& target, const char* key, const Distanced& figures) {
    Append(figures, all_[key]);
    PutMeans(target, key, figures);
  }

  /// Nothing if the original has no rows, and the greatest distance if only another has none.
  [[nodiscard]] Distanced Between(const Compared& tables, const std::vector<Group>& groups,
                                  Counting counting = Counting::kRows) const {
    Distanced figures;
    for (size_t i = 0; i < figures.size() && tables.original.rows() > 0 && !groups.empty(); ++i) {
      const CodedTable& other = tables.others[i];
      figures[i] = other.rows() == 0 ? std::vector<double>(groups.size(), 1)
                                     : Distances(tables.original, std::array{&other}, groups,
                                                 threads_, poll_, counting)[0];
    }
    return figures;
  }

  void ComparePairs(const Compared& tables, const std::vector<Group>& pairs, Json& target,
                    const char* key) {
    const Distanced figures = Between(tables, pairs);
    Record(target, key, figures);
    for (size_t p = 0; p < figures[0].size(); ++p) {
      Json pair = {
          {"columns", Json::array({tables.names[pairs[p][0]], tables.names[pairs[p][1]]})}};
      PutOne(pair, "tvd2", figures, p);
      pairs_.push_back(std::move(pair));
    }
  }

  /// Lists column `at` of `tables`. One without rows in the original has no figures.
  Json& AddColumn(const Compared& tables, size_t at, const Column& column,
                  const NumberMoments& original = {}, const NumberMoments& released = {}) {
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

  static std::vector<std::string> LabelsOf(const Column& column) {
    std::vector<std::string> labels(column.size());
    for (size_t v = 0; v < labels.size(); ++v)
      labels[v] = DescribeCode(column, static_cast<Code>(v));
    return labels;
  }

  /// The name of the column that weighs the rows of table `t`: its own, or the nearest above it.
  [[nodiscard]] std::optional<std::string> WeightOf(size_t t) const {
    if (const auto c = schema_.tables[t].schema.weight()) return schema_.NameOf(t, *c);
    return t > 0 ? WeightOf(schema_.tables[t].parent()) : std::nullopt;
  }

  Json CompareWeighted(const Compared& tables, const std::string& weight,
                       const std::vector<Group>& columns, const std::vector<Group>& pairs) {
    Json weighted = StartWeighted(weight, tables.original, tables.others[0]);
    if (weighted_.is_null()) weighted_ = weighted;
    for (const auto& [key, groups] : {std::pair("tvd1", &columns), std::pair("tvd2", &pairs)}) {
      const Distanced figures = Between(tables, *groups, Counting::kWeights);
      PutMeans(weighted, key, figures);
      if (weighted_["column"] == Json(weight)) Append(figures, all_weighted_[key]);
    }
    return weighted;
  }

  /// A rule is for the rows of one table, so pairs across a join are not searched.
  void FindCombinations(size_t t, const std::vector<Group>& pairs) {
    const PrivateTable& table = schema_.tables[t];
    if (pairs.empty() || before_.rows(t) == 0) return;
    TablePair pair{.original = before_.table(t), .released = after_.table(t)};
    for (const Column& column : table.schema.columns) {
      if (!column.coded()) continue;
      const std::vector<std::string> labels = LabelsOf(column);
      pair.columns.push_back({.name = column.name,
                              .labels = labels,
                              .terms = RuleTerms(column, table.schema, labels)});
    }
    const std::string heading =
        schema_.one_file ? "[[forbid]]"
                         : fmt::format("[[tables.forbid]]  # of table {}", Quoted(table.name));
    for (Json& found : InventedCombinations(pair, pairs, heading, threads_, monitor_)) {
      for (Json& name : found["columns"])
        name = schema_.NameOf(t, *table.schema.Find(name.get<std::string>()));
      combinations_.push_back(std::move(found));
    }
  }

  [[nodiscard]] std::vector<std::string> CodedNames(size_t t) const {
    std::vector<std::string> names;
    const std::vector<Column>& columns = schema_.tables[t].schema.columns;
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c].coded()) names.push_back(schema_.NameOf(t, c));
    }
    return names;
  }

  Json CompareTable(size_t t) {
    constexpr uint64_t kMostGroups = 2000;
    const std::vector<Column>& columns = schema_.tables[t].schema.columns;
    std::vector<bool> is_protected;
    for (const Column& column : columns) {
      if (column.coded()) is_protected.push_back(column.is_protected());
    }
    const CodedTable& original = before_.table(t);
    const Compared tables{
        original,
        {after_.table(t), before_.Resampled(original, t), ColumnsShuffled(original, is_protected)},
        CodedNames(t)};
    if (!copying_ && original.rows() > 0) {
      copying_ =
          DescribeCopying(original, after_.table(t), is_protected, receipt_ != nullptr, monitor_);
    }
    const bool has_children = t > 0 && original.rows() > 0 && after_.rows(t) > 0;
    const CodedTable people_before = has_children ? before_.ByPerson(t) : CodedTable();
    const CodedTable people_after = has_children ? after_.ByPerson(t) : CodedTable();
    Distanced divergences;
    for (size_t c = 0, at = 0; c < columns.size(); at += columns[c++].coded()) {
      if (!columns[c].coded()) continue;
      Json& entry = AddColumn(tables, at, columns[c], before_.numbers(t)[c], after_.numbers(t)[c]);
      if (!entry.contains("tvd1")) continue;
      if (has_children) {
        entry["tvd1_by_person"] =
            Distances(people_before, std::array{&people_after}, std::array{Group{at}}, 1, poll_,
                      Counting::kWeights)[0][0];
      }
      for (size_t i = 0; i < divergences.size(); ++i)
        divergences[i].push_back(
            KlDivergence(CountValues(original, at), CountValues(tables.others[i], at)));
    }
    Json table = {{"name", schema_.tables[t].name},
                  {"original_rows", before_.rows(t)},
                  {"released_rows", after_.rows(t)}};
    const auto groups = [&](size_t ways) {
      return ChooseGroups(is_protected, ways, kMostGroups).chosen;
    };
    Record(table, "kl", divergences);
    Record(table, "tvd1", Between(tables, groups(1)));
    ComparePairs(tables, groups(2), table, "tvd2");
    Record(table, "tvd3", Between(tables, groups(3)));
    if (const auto weight = WeightOf(t))
      table["weighted"] = CompareWeighted(tables, *weight, groups(1), groups(2));
    FindCombinations(t, groups(2));
    return table;
  }

  /// The first rows, and each column with itself one row earlier. `order_by` is left out of both.
  void CompareSequence(size_t t, Json& link) {
    const PrivateTable& child = schema_.tables[t];
    const std::vector<std::string> names = CodedNames(t);
    std::vector<Group> alone;
    std::vector<Group> steps;
    for (size_t at = 0; at < names.size(); ++at) {
      if (child.order_by && names[at] == schema_.NameOf(t, *child.order_by)) continue;
      alone.push_back({at});
      steps.push_back({at, names.size() + at});
    }
    const LinkedSide::Sequenced& was = before_.sequenced(t);
    const LinkedSide::Sequenced& is = after_.sequenced(t);
    const CodedTable first = before_.AtRows(t, {&was.first});
    Record(link, "tvd_first",
           Between({first,
                    {after_.AtRows(t, {&is.first}), before_.Resampled(first, t, was.first),
                     before_.table(t)}},
                   alone));
    const CodedTable next = before_.AtRows(t, {&was.previous, &was.later});
    std::vector<bool> later(names.size());
    later.resize(2 * names.size(), true);
    const Distanced figures =
        Between({next,
                 {after_.AtRows(t, {&is.previous, &is.later}),
                  before_.Resampled(next, t, was.later), ColumnsShuffled(next, later)}},
                steps);
    Record(link, "tvd_next", figures);
    link["transitions"] = Json::array();
    for (size_t i = 0; i < figures[0].size(); ++i)
      PutOne(link["transitions"].emplace_back(Json{{"column", names[steps[i][0]]}}), "tvd_next",
             figures, i);
  }

  Json CompareLink(size_t t) {
    const PrivateTable& child = schema_.tables[t];
    const CodedTable original = before_.Counts(t);
    const Compared counts{original,
                          {after_.Counts(t), before_.Resampled(original, child.parent()), original},
                          {fmt::format("count({})", child.name)}};
    Json link = {{"parent", schema_.tables[child.parent()].name}, {"child", child.name}};
    Record(link, "tvd_children", Between(counts, {{0}}));
    AddColumn(counts, 0, child.count);

    const CodedTable join = before_.Join(t);
    const size_t first_own = 1 + before_.table(child.parent()).columns.size();
    std::vector<bool> own(join.columns.size());
    std::vector<Group> with_count;
    std::vector<Group> with_parent;
    for (size_t c = first_own; c < own.size(); ++c) {
      own[c] = true;
      with_count.push_back({0, c});
      for (size_t above = 1; above < first_own; ++above) with_parent.push_back({above, c});
    }
    Compared joins{join,
                   {after_.Join(t), before_.Resampled(join, t), ColumnsShuffled(join, own)},
                   counts.names};
    for (const size_t from : {child.parent(), t})
      std::ranges::copy(CodedNames(from), std::back_inserter(joins.names));
    ComparePairs(joins, with_parent, link, "tvd_join");
    ComparePairs(joins, with_count, link, "tvd_children_join");
    CompareSequence(t, link);
    link["children"] = {{"bins", child.count.bins},
                        {"original", CountValues(original, 0)},
                        {"released", CountValues(counts.others[0], 0)}};
    return link;
  }

  LinkedSchema schema_;
  LinkedSchema coding_;
  LinkedSchema headed_;
  LinkedSide before_;
  LinkedSide after_;
  const Json* receipt_;
  std::optional<std::string> copying_;
  size_t threads_;
  Monitor& monitor_;
  std::function<void(size_t)> poll_;
  std::map<std::string, Distanced> all_;
  Json columns_ = Json::array();
  Json pairs_ = Json::array();
  Json::array_t combinations_;
  /// The figures of the first table with a weight, and the distances of all that it weighs.
  Json weighted_;
  std::map<std::string, Distanced> all_weighted_;
};

void RefuseRisk(const EvaluateOptions& options) {
  if (options.quasi.empty() && !options.sensitive) return;
  FailUsage(
      "{} and {} follow a person's own row, and people with several rows are released in random "
      "order with fresh keys.\nLeave them out, or evaluate the unit's table alone.",
      Option("quasi"), Option("sensitive"));
}

}  // namespace

Json EvaluateLinked(const LinkedInput& original, const LinkedInput& released,
                    const std::optional<LinkedSchema>& schema,
                    const std::optional<std::string>& unit, const EvaluateOptions& options,
                    Monitor& monitor) {
  RefuseRisk(options);
  const size_t threads = ThreadCount(options.threads);
  const LinkedInput input = Repeatable(original);
  ProgressOnly quiet(monitor);
  const LinkedSchema prepared = PrepareLinked(input, schema, unit, options.roles, threads, quiet);
  return LinkedComparison(prepared, input, Repeatable(released), options.receipt, threads, monitor)
      .Run();
}

Json EvaluateUnits(const TableSource& original, const TableSource& released, const Unit& flags,
                   const EvaluateOptions& options, Monitor& monitor) {
  RefuseRisk(options);
  const size_t threads = ThreadCount(options.threads);
  ProgressOnly quiet(monitor);
  const LinkedSchema schema =
      PrepareUnits(original, options.schema, flags, options.roles, threads, quiet);
  return LinkedComparison(schema, InputOfUnits(original, schema),
                          InputOfUnits(released, AsReleased(schema)), options.receipt, threads,
                          monitor)
      .Run();
}

}  // namespace twofold

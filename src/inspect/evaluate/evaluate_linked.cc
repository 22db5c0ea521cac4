#include "inspect/evaluate/evaluate_linked.h"

#include <algorithm>
#include <array>

#include "base/json.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "base/progress_only.h"
#include "base/text.h"
#include "inspect/evaluate/combinations.h"
#include "inspect/evaluate/compare_link.h"
#include "inspect/evaluate/copies.h"
#include "inspect/evaluate/findings.h"
#include "inspect/prepare/prepare.h"

namespace twofold {
namespace {

class LinkedComparison {
 public:
  LinkedComparison(const LinkedSchema& schema, const LinkedInput& original,
                   const LinkedInput& released, const Json* receipt, size_t threads,
                   Monitor& monitor)
      : both_(schema, original, released, monitor),
        figures_(threads, monitor),
        receipt_(receipt),
        threads_(threads),
        monitor_(monitor) {}

  Json Run() {
    Json tables = Json::array();
    Json links = Json::array();
    for (size_t t = 0; t < both_.schema.tables.size(); ++t) {
      if (t > 0) links.push_back(CompareLink(both_, t, figures_));
      tables.push_back(CompareTable(t));
    }
    Json result = StartStored("linked-evaluation");
    result["private"] = true;
    result["unit"] = both_.schema.tables[0].name;
    figures_.Finish(std::move(tables), std::move(links), result);
    std::vector<std::string> notes;
    AddFindings(copying_, receipt_, result, notes);
    std::ranges::stable_sort(combinations_, std::greater(),
                             [](const Json& one) { return one.at("rows").get<uint64_t>(); });
    result["combinations"] = std::move(combinations_);
    result["notes"] = notes;
    return result;
  }

 private:
  /// The name of the column that weighs the rows of table `t`: its own, or the nearest above it.
  [[nodiscard]] std::optional<std::string> WeightOf(size_t t) const {
    if (const auto c = both_.schema.tables[t].schema.weight()) return both_.schema.NameOf(t, *c);
    return t > 0 ? WeightOf(both_.schema.tables[t].parent()) : std::nullopt;
  }

  /// A rule is for the rows of one table, so pairs across a join are not searched.
  void FindCombinations(size_t t, const std::vector<Group>& pairs) {
    const PrivateTable& table = both_.schema.tables[t];
    if (pairs.empty() || both_.before.rows(t) == 0) return;
    TablePair pair{.original = both_.before.table(t), .released = both_.after.table(t)};
    for (const Column& column : table.schema.columns) {
      if (!column.coded()) continue;
      const std::vector<std::string> labels = LabelsOf(column);
      pair.columns.push_back({.name = column.name,
                              .labels = labels,
                              .terms = RuleTerms(column, table.schema, labels)});
    }
    const std::string heading =
        both_.schema.one_file ? "[[forbid]]"
                              : fmt::format("[[tables.forbid]]  # of table {}", Quoted(table.name));
    for (Json& found : InventedCombinations(pair, pairs, heading, threads_, monitor_)) {
      for (Json& name : found["columns"])
        name = both_.schema.NameOf(t, *table.schema.Find(name.get<std::string>()));
      combinations_.push_back(std::move(found));
    }
  }

  Json CompareTable(size_t t) {
    constexpr uint64_t kMostGroups = 2000;
    const std::vector<Column>& columns = both_.schema.tables[t].schema.columns;
    std::vector<bool> is_protected;
    for (const Column& column : columns) {
      if (column.coded()) is_protected.push_back(column.is_protected());
    }
    const CodedTable& original = both_.before.table(t);
    const Compared tables{original,
                          {both_.after.table(t), both_.before.Resampled(original, t),
                           ColumnsShuffled(original, is_protected)},
                          both_.CodedNames(t)};
    if (!copying_ && original.rows() > 0) {
      copying_ = DescribeCopying(original, both_.after.table(t), is_protected, receipt_ != nullptr,
                                 monitor_);
    }
    const bool has_children = t > 0 && original.rows() > 0 && both_.after.rows(t) > 0;
    const CodedTable people_before = has_children ? both_.before.ByPerson(t) : CodedTable();
    const CodedTable people_after = has_children ? both_.after.ByPerson(t) : CodedTable();
    Distanced divergences;
    for (size_t c = 0, at = 0; c < columns.size(); at += columns[c++].coded()) {
      if (!columns[c].coded()) continue;
      Json& entry = figures_.AddColumn(tables, at, columns[c], both_.before.numbers(t)[c],
                                       both_.after.numbers(t)[c]);
      if (!entry.contains("tvd1")) continue;
      if (has_children) {
        entry["tvd1_by_person"] = Distances(
            people_before, std::array{&people_after}, std::array{Group{at}}, 1,
            [&](size_t) { monitor_.Progress("Comparing", 0, 0); }, Counting::kWeights)[0][0];
      }
      for (size_t i = 0; i < divergences.size(); ++i)
        divergences[i].push_back(
            KlDivergence(CountValues(original, at), CountValues(tables.others[i], at)));
    }
    Json table = {{"name", both_.schema.tables[t].name},
                  {"original_rows", both_.before.rows(t)},
                  {"released_rows", both_.after.rows(t)}};
    const auto groups = [&](size_t ways) {
      return ChooseGroups(is_protected, ways, kMostGroups).chosen;
    };
    figures_.Record(table, "kl", divergences);
    figures_.Record(table, "tvd1", figures_.Between(tables, groups(1)));
    figures_.ComparePairs(tables, groups(2), table, "tvd2");
    figures_.Record(table, "tvd3", figures_.Between(tables, groups(3)));
    if (const auto weight = WeightOf(t))
      table["weighted"] = figures_.CompareWeighted(tables, *weight, groups(1), groups(2));
    FindCombinations(t, groups(2));
    return table;
  }

  LinkedPair both_;
  LinkedFigures figures_;
  const Json* receipt_;
  std::optional<std::string> copying_;
  size_t threads_;
  Monitor& monitor_;
  Json::array_t combinations_;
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

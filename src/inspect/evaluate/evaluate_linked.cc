#include "inspect/evaluate/evaluate_linked.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/json.h"
#include "base/names.h"
#include "base/pipeline.h"
#include "base/progress_only.h"
#include "input/linked/table_scan.h"
#include "inspect/draft/prepare.h"
#include "schema/linked/record.h"
#include "schema/schema_io.h"
#include "schema/spellings.h"

namespace twofold {
namespace {

/// The original or the release in memory: the columns with codes, and the links.
struct Side {
  Side(const LinkedSchema& schema, const LinkedInput& input, Monitor& monitor)
      : scan(schema, input, monitor) {
    for (size_t t = 0; t < schema.tables.size(); ++t) {
      const std::vector<Column>& columns = schema.tables[t].schema.columns;
      std::vector<std::vector<Code>> codes(columns.size());
      const TableShape shape = scan.Read(t, [&](const TableScan::Block& block) {
        for (size_t c = 0; c < codes.size(); ++c) {
          const std::vector<Code>& read = block.raw.codes().columns[c];
          for (size_t row = 0; row < read.size(); ++row) {
            if (block.rows[row] == codes[c].size()) codes[c].push_back(read[row]);
          }
        }
      });
      if (scan.rows(t) > kMaxCodedRows) {
        FailInput("{}: at most {} can be compared.", shape.info.source,
                  Counted(kMaxCodedRows, "row"));
      }
      CodedTable& table = tables.emplace_back();
      for (size_t c = 0; c < codes.size(); ++c) {
        if (!columns[c].is_protected()) continue;
        table.sizes.push_back(columns[c].size());
        table.columns.emplace_back(std::move(codes[c]));
      }
    }
  }

  /// The bin of the number of rows in the child table `t`, for each row of its parent.
  [[nodiscard]] CodedTable Counts(const LinkedSchema& schema, size_t t) const {
    CodedTable counts{{schema.tables[t].count.size()}, {CodedColumn()}};
    for (const uint32_t rows : scan.counts(t))
      counts.columns[0].Add(CountCode(schema.tables[t], rows));
    return counts;
  }

  /// A row for each child: its parent's count, its parent's columns, and its own.
  [[nodiscard]] CodedTable Join(const LinkedSchema& schema, size_t t) const {
    const size_t parent = schema.tables[t].parent();
    std::vector<uint32_t> parents(scan.rows(t));
    for (uint32_t row = 0; row < parents.size(); ++row)
      parents[row] = scan.Ancestor(t, row, parent);
    CodedTable join = Counts(schema, t);
    join.columns[0] = join.columns[0].Gather(parents);
    for (const size_t from : {parent, t}) {
      for (const CodedColumn& column : tables[from].columns)
        join.columns.push_back(from == t ? column : column.Gather(parents));
      std::ranges::copy(tables[from].sizes, std::back_inserter(join.sizes));
    }
    return join;
  }

  TableScan scan;
  std::vector<CodedTable> tables;
};

/// Kept columns that declare values or bins are read as the protected ones are.
LinkedSchema Coding(LinkedSchema schema) {
  for (PrivateTable& table : schema.tables) {
    for (Column& column : table.schema.columns) {
      if (!column.is_protected()) column.bands.clear();
      column.role = column.coded() ? Role::kProtect : Role::kDrop;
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

class LinkedComparison {
 public:
  LinkedComparison(const LinkedSchema& schema, const LinkedInput& original,
                   const LinkedInput& released, size_t threads, Monitor& monitor)
      : schema_(schema),
        coding_(Coding(schema)),
        headed_(AsReleased(coding_)),
        before_(coding_, original, monitor),
        after_(headed_, released, monitor),
        threads_(threads),
        poll_([&monitor](size_t) { monitor.Progress("Comparing", 0, 0); }) {}

  Json Run() {
    Json tables = Json::array();
    Json links = Json::array();
    for (size_t t = 0; t < schema_.tables.size(); ++t) {
      tables.push_back(CompareTable(t));
      if (t > 0) links.push_back(CompareLink(t));
    }
    Json result = StartStored("linked-evaluation");
    result["private"] = true;
    result["unit"] = schema_.tables[0].name;
    for (const char* key :
         {"kl", "tvd1", "tvd2", "tvd3", "tvd_children", "tvd_join", "tvd_children_join"}) {
      result[key] = MeanOrNull(all_[key]);
    }
    result["tables"] = std::move(tables);
    result["links"] = std::move(links);
    return result;
  }

 private:
  static Json MeanOrNull(const std::vector<double>& values) {
    return values.empty() ? Json() : Json(Mean(values));
  }

  /// The mean of `values`, which also count toward the overall mean of `key`.
  Json Figure(const char* key, const std::vector<double>& values) {
    std::ranges::copy(values, std::back_inserter(all_[key]));
    return MeanOrNull(values);
  }

  /// Nothing if the original has no rows, and the greatest distance if only the release has none.
  [[nodiscard]] std::vector<double> Between(const CodedTable& original, const CodedTable& other,
                                            const std::vector<Group>& groups) const {
    if (original.rows() == 0 || groups.empty()) return {};
    std::vector<double> greatest(groups.size(), 1);
    return other.rows() == 0 ? greatest
                             : Distances(original, std::array{&other}, groups, threads_, poll_)[0];
  }

  Json CompareTable(size_t t) {
    constexpr uint64_t kMostGroups = 2000;
    const CodedTable& original = before_.tables[t];
    const CodedTable& released = after_.tables[t];
    std::vector<bool> is_protected;
    for (const Column& column : schema_.tables[t].schema.columns) {
      if (column.coded()) is_protected.push_back(column.is_protected());
    }
    std::vector<double> divergences;
    for (size_t c = 0; original.rows() > 0 && c < is_protected.size(); ++c) {
      if (is_protected[c])
        divergences.push_back(KlDivergence(CountValues(original, c), CountValues(released, c)));
    }
    Json table = {{"name", schema_.tables[t].name},
                  {"original_rows", before_.scan.rows(t)},
                  {"released_rows", after_.scan.rows(t)},
                  {"kl", Figure("kl", divergences)}};
    size_t ways = 0;
    for (const char* key : {"tvd1", "tvd2", "tvd3"}) {
      table[key] = Figure(
          key, Between(original, released, ChooseGroups(is_protected, ++ways, kMostGroups).chosen));
    }
    return table;
  }

  Json CompareLink(size_t t) {
    const PrivateTable& child = schema_.tables[t];
    const CodedTable counts = before_.Counts(schema_, t);
    const CodedTable released_counts = after_.Counts(schema_, t);
    Json link = {{"parent", schema_.tables[child.parent()].name},
                 {"child", child.name},
                 {"tvd_children", Figure("tvd_children", Between(counts, released_counts, {{0}}))}};

    const CodedTable join = before_.Join(schema_, t);
    const CodedTable released = after_.Join(schema_, t);
    const size_t first_own = 1 + before_.tables[child.parent()].columns.size();
    std::vector<bool> own(join.columns.size());
    std::vector<Group> with_count;
    std::vector<Group> with_parent;
    for (size_t c = first_own; c < own.size(); ++c) {
      own[c] = true;
      with_count.push_back({0, c});
      for (size_t above = 1; above < first_own; ++above) with_parent.push_back({above, c});
    }
    const CodedTable unlinked = ColumnsShuffled(join, own);
    for (const auto& [key, groups] :
         {std::pair("tvd_join", &with_parent), std::pair("tvd_children_join", &with_count)}) {
      link[key] = Figure(key, Between(join, released, *groups));
      link["shuffled"][key] = MeanOrNull(Between(join, unlinked, *groups));
    }
    link["children"] = {{"bins", child.count.bins},
                        {"original", CountValues(counts, 0)},
                        {"released", CountValues(released_counts, 0)}};
    return link;
  }

  const LinkedSchema& schema_;
  LinkedSchema coding_;
  LinkedSchema headed_;
  Side before_;
  Side after_;
  size_t threads_;
  std::function<void(size_t)> poll_;
  std::map<std::string, std::vector<double>> all_;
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
  return LinkedComparison(prepared, input, released, threads, monitor).Run();
}

Json EvaluateByPerson(const TableSource& original, const TableSource& released,
                      const Grouping& grouping, const EvaluateOptions& options, Monitor& monitor) {
  RefuseRisk(options);
  const size_t threads = ThreadCount(options.threads);
  ProgressOnly quiet(monitor);
  const LinkedSchema schema =
      PrepareByPerson(original, options.schema, grouping, options.roles, threads, quiet);
  return LinkedComparison(schema, InputByPerson(original, schema),
                          InputByPerson(released, AsReleased(schema)), threads, monitor)
      .Run();
}

}  // namespace twofold

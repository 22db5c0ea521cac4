#include "inspect/evaluate/evaluate.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/json.h"
#include "base/pipeline.h"
#include "inspect/evaluate/accuracy.h"
#include "inspect/evaluate/risk.h"
#include "inspect/evaluate/row_order.h"
#include "schema/schema_io.h"

namespace twofold {
namespace {

struct RiskColumns {
  std::vector<size_t> quasi;
  std::optional<size_t> sensitive;
};

void CheckRiskOptions(const EvaluateOptions& options) {
  if (options.sensitive && options.quasi.empty()) {
    FailUsage("{} needs {}: the columns that an attacker may already know.", Option("sensitive"),
              Option("quasi"));
  }
}

RiskColumns FindRiskColumns(const TablePair& pair, const EvaluateOptions& options) {
  CheckRiskOptions(options);
  Schema names{.source = "the release"};
  for (const ComparedColumn& column : pair.columns) names.columns.push_back({.name = column.name});
  RiskColumns found;
  for (const std::string& name : options.quasi) {
    const size_t column = RequireColumn(names, name, Option("quasi"));
    if (std::ranges::count(found.quasi, column) > 0)
      FailUsage("{} names \"{}\" twice.", Option("quasi"), name);
    found.quasi.push_back(column);
  }
  if (!options.sensitive) return found;
  found.sensitive = RequireColumn(names, *options.sensitive, Option("sensitive"));
  if (std::ranges::count(found.quasi, *found.sensitive) > 0) {
    FailUsage("\"{}\" cannot be both {} and {}.", *options.sensitive, Option("quasi"),
              Option("sensitive"));
  }
  return found;
}

/// A kept column that is taken for a protected one flatters every mean.
void NoteCopiedColumns(const TablePair& pair, std::vector<std::string>& notes) {
  std::vector<std::string> copied;
  bool any_changed = false;
  for (size_t c = 0; c < pair.columns.size(); ++c) {
    if (!pair.columns[c].is_protected) continue;
    if (pair.original.columns[c] != pair.released.columns[c]) {
      any_changed = true;
    } else if (AgreesBeyondChance(pair, c)) {
      copied.push_back(fmt::format("\"{}\"", pair.columns[c].name));
    }
  }
  if (!any_changed || copied.empty()) return;
  notes.push_back(
      fmt::format("No cell changed in {}. Name kept columns with the option `keep`, or they "
                  "flatter the figures.",
                  fmt::join(copied, ", ")));
}

Json TableRisk(const TablePair& pair, const CodedTable& table, const RiskColumns& columns,
               bool aligned, Monitor& monitor) {
  const auto poll = [&monitor] { monitor.Progress("measuring risk", 0, 0); };
  poll();
  const Anonymity anonymity = MeasureAnonymity(table, columns.quasi);
  Json risk = {{"k_anonymity", anonymity.k},
               {"classes", anonymity.classes},
               {"uniques", anonymity.uniques},
               {"below_five", anonymity.below_five},
               {"matches", nullptr}};
  if (aligned) {
    poll();
    const Matches matches = MatchUniques(pair.original, table, columns.quasi);
    risk["matches"] = {{"correct", matches.correct},
                       {"wrong", matches.wrong},
                       {"several", matches.several},
                       {"none", matches.none}};
  }
  if (!columns.sensitive) return risk;
  const size_t sensitive = *columns.sensitive;
  poll();
  const Diversity diversity =
      MeasureDiversity(table, columns.quasi, sensitive, pair.columns[sensitive].ordered);
  risk["l_diversity"] = diversity.l;
  risk["homogeneous"] = diversity.homogeneous;
  risk["t_closeness"] = diversity.t;
  risk["guesses"] = nullptr;
  if (aligned) {
    poll();
    const Guesses guesses = GuessSensitive(pair.original, table, columns.quasi, sensitive);
    risk["guesses"] = {{"own_row", guesses.own_row},
                       {"other_rows", guesses.other_rows},
                       {"advantage", guesses.own_row - guesses.other_rows}};
  }
  return risk;
}

}  // namespace

Json Evaluate(const TableSource& original, const TableSource& released,
              const EvaluateOptions& options, Monitor& monitor) {
  CheckRiskOptions(options);
  const size_t threads = ThreadCount(options.threads);
  TablePair pair = ReadPair(original, released, options.schema, options.schema_of_receipt,
                            options.roles, threads, monitor);
  const RiskColumns risk_columns = FindRiskColumns(pair, options);
  std::vector<std::string> notes;
  const RowOrder row_order = AlignRows(pair, options.shuffled, notes);
  const bool aligned = IsAligned(row_order);
  if (aligned) NoteCopiedColumns(pair, notes);

  Json result = StartStored("evaluation");
  result["private"] = true;
  result["original_rows"] = pair.original.rows();
  result["released_rows"] = pair.released.rows();
  result["row_order"] = Name(row_order);
  AddAccuracy(pair, aligned, options.receipt, threads, monitor, result, notes);
  if (!risk_columns.quasi.empty()) {
    result["risk"] = {
        {"quasi", options.quasi},
        {"sensitive", options.sensitive ? Json(*options.sensitive) : Json()},
        {"original", TableRisk(pair, pair.original, risk_columns, /*aligned=*/true, monitor)},
        {"released", TableRisk(pair, pair.released, risk_columns, aligned, monitor)}};
  }
  result["notes"] = notes;
  return result;
}

}  // namespace twofold

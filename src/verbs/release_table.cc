#include "verbs/release_table.h"

#include <algorithm>

#include "inspect/draft/draft.h"
#include "schema/schema_io.h"
#include "steps/plan/kept_domains.h"
#include "steps/publish/learn.h"
#include "steps/publish/table_rows.h"

namespace twofold {
namespace {

Schema SchemaFor(const TableSource& source, const TableOptions& options, Monitor& monitor) {
  if (options.schema) {
    Schema schema = *options.schema;
    ApplyRoles(options.roles, schema);
    return schema;
  }
  if (options.keying.id) {
    FailUsage(
        "--id needs --schema: value lists read from the data would change the plan between waves.");
  }
  if (!source.repeatable) {
    FailUsage(
        "standard input and pipes can be read only once, so they need --schema.\nDraft one from "
        "a file with `twofold schema`.");
  }
  return DraftSchema(source, options.roles, options.threads, monitor).schema;
}

/// The columns in the input's order, each with what the input declared about it.
OutputLayout LayoutLike(const Randomized& input, const Schema& schema) {
  OutputLayout layout = LayoutOf(schema);
  const auto position = [&](const OutputColumn& column) { return *input.positions[column.index]; };
  for (OutputColumn& column : layout.columns)
    column.declared = input.table.columns[position(column)];
  std::ranges::sort(layout.columns, {}, position);
  return layout;
}

}  // namespace

Released ReleaseTable(const TableSource& source, const TableSink& sink, const TableOptions& options,
                      Monitor& monitor) {
  CheckBudget(options.budget);
  const size_t threads = options.threads;
  Schema schema = SchemaFor(source, options, monitor);
  WarnOfDomains(schema, !options.schema, monitor);
  const auto asked = std::make_shared<const Plan>(MakePlan(std::move(schema), options.budget));

  ReportStore store(asked);
  const Randomized input = RandomizeTable(
      source, *asked, {options.keying, threads, options.shuffle}, SinkOf(store), monitor);
  if (store.rows() == 0) FailInput("{}: the table has no rows.", input.table.source);

  // Only reports and public inputs are used from here on.
  const bool crossed = options.full_tally || options.budget.method == Method::kJoint;
  const Notation& notation = input.table.notation;
  const auto plan = options.budget.method == Method::kJoint
                        ? WithKeptDomains(store, notation, input.after, threads)
                        : asked;
  store.Recode(plan, notation);
  Tally tally =
      TallyReports(store, crossed ? EmptyTally(plan) : EmptyTally(plan, {}), threads, monitor);
  const Model model = Learn(tally, store, input.after, threads, monitor);

  const Coverage coverage =
      RestoreTable(store, model, input.after, LayoutLike(input, asked->schema), sink,
                   options.shuffle, threads, monitor);
  Json receipt = MakeReceipt(model, coverage, options.shuffle, options.keying.randomness());
  receipt["plan"] = asked->id;
  if (const std::optional<std::string> warning = NoiseWarning(receipt)) monitor.Warn(*warning);
  return {std::move(receipt), std::move(tally)};
}

}  // namespace twofold

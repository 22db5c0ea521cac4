#include "verbs/release_linked.h"

#include <fmt/ranges.h>

#include "base/message.h"
#include "base/names.h"
#include "base/text.h"
#include "boundary/protect/linked_people.h"
#include "boundary/protect/protect.h"
#include "inspect/prepare/prepare.h"
#include "inspect/prepare/public_tables.h"
#include "inspect/traps/trap_watch.h"
#include "schema/linked/resolve.h"
#include "schema/linked/split.h"
#include "steps/plan/make_plan.h"
#include "steps/plan/plan_io.h"
#include "steps/publish/linked_rows.h"
#include "steps/receipt/recipe.h"
#include "verbs/cells_hash.h"
#include "verbs/complete_schema.h"
#include "verbs/key_check.h"

namespace twofold {
namespace {

void CheckLinkedOptions(const Budget& budget, const Keying& keying) {
  CheckLinkedBudget(budget);
  if (keying.id) {
    FailUsage(
        "{} cannot repeat the report of a person with several rows: it rests on a row picked at "
        "random, and a wave picks again.\n{} alone repeats a whole run.",
        Option("id"), Option("key"));
  }
}

void NoteLeftOut(const LinkedSchema& schema, const LinkedInput& input, Monitor& monitor) {
  std::vector<std::string> named = schema.left_out;
  for (const PrivateTable& table : schema.tables) named.push_back(table.name);
  for (const PublicTable& table : schema.public_tables) named.push_back(table.name);
  for (const std::string& name : input.names()) {
    if (FindName(name, named)) continue;
    Note(monitor, "table {} is not in {}, and is left out.", Quoted(name), schema.source);
  }
}

/// Copies every cell of a public table as it is read.
void CopyTable(const TableSource& source, const Schema& reading, const TableSink& sink,
               Monitor& monitor) {
  const std::unique_ptr<TableReader> reader = source.open(&reading);
  OutputLayout layout;
  for (const ColumnInfo& column : reader->info().columns) {
    layout.columns.push_back({{column.name, Role::kKeep}, layout.columns.size(), column});
  }
  const std::unique_ptr<TableWriter> writer = sink(layout);
  OutputBlock copy{.text = TextColumns(layout.columns.size())};
  copy.codes.columns.resize(layout.columns.size());
  for (CellBlock block; reader->Next(block);) {
    if (block.rows == 0) continue;
    copy.codes.rows = block.rows;
    for (size_t c = 0; c < copy.text.size(); ++c) {
      copy.text[c].Clear();
      for (size_t row = 0; row < block.rows; ++row) copy.text[c].Add(block.at(row, c));
    }
    writer->Render(copy);
    writer->Append(copy);
    monitor.Progress("Copying", 0, 0);
  }
  writer->Finish();
}

Released ReleasePeople(const LinkedSchema& schema, const LinkedInput& input,
                       std::vector<TableSink> sinks, const Budget& budget, const Keying& keying,
                       size_t threads, Monitor& monitor) {
  const Record record = RecordOf(schema, budget.trust);
  const auto plan = std::make_shared<const Plan>(MakePlan(record.schema, budget));
  CheckKeyForRelease(keying, budget, *plan);
  TrapWatch traps(/*refuse_ids=*/false);
  LinkedPeople people(schema, record, input, traps);
  Sealed sealed = Protect(people, plan, keying, threads, monitor);
  for (size_t t = 0; t < schema.tables.size(); ++t)
    CheckKeyForTable(keying, schema.tables[t].schema, sealed.shapes[t]);
  traps.ReportValues(monitor);
  CellsHash cells;
  for (size_t t = 0; t < sinks.size(); ++t) {
    if (!sinks[t]) continue;
    sinks[t] = cells.Watching(schema.one_file ? Rejoined(schema) : schema.tables[t].schema,
                              std::move(sinks[t]));
  }
  LinkedRows rows(schema, record, std::move(sinks));
  Released released = Publish(std::move(sealed), rows, {.threads = threads}, monitor);
  released.receipt["plan"] = WithoutMerged(*plan).id;
  released.receipt[kCellsHash] = cells.Hex();
  return released;
}

}  // namespace

void CheckLinkedBudget(const Budget& budget) {
  CheckBudget(budget);
  if (budget.column_epsilon) {
    FailUsage(
        "{} cannot cover a person with several rows: their cells are as many as their rows, and "
        "that number is private.\nGive {}, for a person with all their rows.",
        Option("column-epsilon"), Option("epsilon"));
  }
  if (!Preset::Of(budget.method).mixture()) {
    FailUsage(
        "{} {} treats each column alone, so it cannot tie a person's rows together.\nLeave {} out.",
        Option("method"), Name(budget.method), Option("method"));
  }
}

Released ReleaseLinked(const LinkedInput& given, const LinkedSink& sink,
                       const LinkedOptions& options, Monitor& monitor) {
  CheckLinkedOptions(options.budget, options.keying);
  LinkedInput input = Repeatable(given);
  LinkedSchema schema =
      PrepareLinked(input, options.schema, options.unit, options.roles, options.threads, monitor);
  const TableOptions completing{.budget = options.budget,
                                .roles = options.roles,
                                .keying = options.keying,
                                .threads = options.threads};
  if (options.schema) input = CompleteLinked(input, *options.schema, completing, schema, monitor);
  NoteLeftOut(schema, input, monitor);
  std::vector<TableSink> sinks;
  sinks.reserve(schema.tables.size());
  for (size_t t = 0; t < schema.tables.size(); ++t) sinks.push_back(sink(KeysOfPrivate(schema, t)));
  for (size_t p = 0; p < schema.public_tables.size(); ++p) {
    CopyTable(input.at(schema.public_tables[p].name), schema.PublicReading(),
              sink(KeysOfPublic(schema, p, input)), monitor);
  }
  return ReleasePeople(schema, input, std::move(sinks), options.budget, options.keying,
                       options.threads, monitor);
}

Released ReleaseUnits(const TableSource& source, const TableSink& sink, const TableOptions& options,
                      Monitor& monitor) {
  CheckLinkedOptions(options.budget, options.keying);
  const CompletedTable table = CompleteSchema(source, options, monitor);
  const LinkedSchema schema = SplitByUnit(table.schema);
  return ReleasePeople(schema, InputOfUnits(table.source, schema), {nullptr, sink}, options.budget,
                       options.keying, options.threads, monitor);
}

}  // namespace twofold

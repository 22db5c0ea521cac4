#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/message.h"
#include "inspect/draft/draft.h"
#include "schema/schema_io.h"
#include "schema/unit.h"
#include "steps/receipt/summary.h"
#include "steps/tally/tally_io.h"
#include "verbs/declared.h"
#include "verbs/delivery.h"
#include "verbs/key_check.h"
#include "verbs/release_linked.h"
#include "verbs/release_table.h"

namespace twofold {
namespace {

void CheckOptionsOfSeveralRows(const Job& job) {
  if (job.On("rows-are-people")) {
    FailUsage("{} cannot go with {}, [unit] or linked tables, in which a person has several rows.",
              Option("rows-are-people"), Option("person"));
  }
  if (!job.shuffle()) Note(job.monitor(), "people with several rows always come in random order.");
}

/// Stages the tables, and returns the long work of filling them.
std::function<Released()> StageTables(const Job& job, Delivery& result) {
  TableOptions table{.budget = job.budget(),
                     .roles = job.roles(),
                     .keying = job.keying(),
                     .shuffle = job.shuffle(),
                     .full_tally = job.Has("tally"),
                     .threads = job.threads()};
  if (table.budget.trust == Trust::kCurator && job.key() != nullptr) CheckKeyArithmetic(*job.key());
  const bool is_linked = job.IsLinked("data");
  if (is_linked) CheckOptionsOfSeveralRows(job);
  if (!job.Has("schema") && (is_linked || table.budget.trust != Trust::kCurator))
    RequireDeclared(nullptr, job);
  if (is_linked) {
    const LinkedOptions linked{table.budget, job.linked_schema(), job.Text("unit"),
                               table.roles,  table.keying,        table.threads};
    RequireDeclared(&linked.schema->tables[0].schema, job);
    result.ChooseLanguage(linked.schema->tables[0].schema.language);
    const LinkedInput input =
        job.LinkedTables("data", "the frames", job.reading(), job.Path("output").value_or(""));
    const LinkedSink sink = result.Sinks();
    return [=, &job] { return ReleaseLinked(input, sink, linked, job.monitor()); };
  }
  table.schema =
      job.schema().value_or(Schema{.source = "the table", .rest = Role::kProtect, .format = 2});
  if (!job.Has("schema")) ApplyUnit(job.unit(), *table.schema);
  if (table.schema->unit) CheckOptionsOfSeveralRows(job);
  RequireDeclared(&*table.schema, job);
  result.ChooseLanguage(table.schema->language);
  if (job.On("rows-are-people")) table.schema->rows_are_people = true;
  if (job.Has("ledger") && table.budget.column_epsilon && !table.schema->unit &&
      !table.schema->rest) {
    // Only the plan tells what the columns add up to.
    Schema schema = *table.schema;
    ApplyRoles(table.roles, schema);
    const double epsilon = MakePlan(std::move(schema), table.budget).epsilon;
    result.Admit(epsilon, epsilon);
  }
  const TableSink sink = result.Sink();
  return [=, &job] {
    const TableSource source =
        job.Table("data", "the frame", job.reading(), job.Path("output").value_or(""));
    return table.schema->unit ? ReleaseUnits(source, sink, table, job.monitor())
                              : ReleaseTable(source, sink, table, job.monitor());
  };
}

/// The schema that the receipt holds, for later releases to declare.
std::string SchemaOut(const Released& released, const Job& job) {
  const Schema& used = released.tally.plan->schema;
  const auto merges = [](const Column& column) {
    return column.is_protected() && !(column.merge.empty() && column.merge_rules.empty());
  };
  if (std::ranges::any_of(used.columns, merges)) {
    Warn(job.monitor(),
         "the file of {} is public, so it lacks the `merge` of protected columns.\nAdd "
         "that to a copy before you release with it.",
         Option("schema-out"));
  }
  return RenderFound(released.receipt.at("recipe").at("schema"),
                     Completed(job.reading(), used.reading));
}

}  // namespace

void ReleaseVerb(const Job& job, Delivery& result) {
  // Wrong options are refused before any file is opened.
  const Budget budget = job.budget();
  CheckBudget(budget);
  std::ignore = result.receipt_path();
  result.Admit(budget.epsilon.value_or(0), budget.epsilon.value_or(HUGE_VAL));
  const std::function<Released()> release = StageTables(job, result);
  StagedFile* receipt = result.Stage("receipt");
  StagedFile* tally = result.Stage("tally");
  StagedFile* page = result.Stage("html");
  StagedFile* schema = result.Stage("schema-out");

  Released released = release();
  if (schema != nullptr) schema->Write(SchemaOut(released, job));
  released.tally.plan = std::make_shared<const Plan>(WithoutMerged(*released.tally.plan));
  result.Finish(released, receipt, page);
  result.summary += WhatACuratorWouldGive(released.tally);
  if (tally != nullptr) tally->Write(FormatJson(TallyToJson(released.tally)));
  job.monitor().Progress("Writing", 0, 0);
}

}  // namespace twofold

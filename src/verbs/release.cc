#include <cmath>
#include <tuple>

#include "schema/schema_io.h"
#include "steps/receipt/summary.h"
#include "steps/tally/tally_io.h"
#include "verbs/delivery.h"
#include "verbs/release_linked.h"
#include "verbs/release_table.h"

namespace twofold {
namespace {

/// Stages the tables, and returns the long work of filling them.
std::function<Released()> StageTables(const Job& job, Delivery& result) {
  TableOptions table{.budget = job.budget(),
                     .roles = job.roles(),
                     .keying = job.keying(),
                     .shuffle = job.On("shuffle"),
                     .full_tally = job.Has("tally"),
                     .threads = job.threads()};
  if (job.IsLinked("data")) {
    const LinkedOptions linked{table.budget, job.linked_schema(), job.Text("unit"),
                               table.roles,  table.keying,        table.threads};
    const LinkedInput input =
        job.Tables("data", "the frames", job.reading(), job.Path("output").value_or(""));
    const LinkedSink sink = result.Sinks();
    return [=, &job] { return ReleaseLinked(input, sink, linked, job.monitor()); };
  }
  table.schema = job.schema();
  if (job.Has("ledger") && table.budget.column_epsilon && table.schema && !job.Has("person")) {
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
    return job.Has("person") ? ReleaseByPerson(source, sink, table, job.grouping(), job.monitor())
                             : ReleaseTable(source, sink, table, job.monitor());
  };
}

void WarnOfDraftUnderKey(Monitor& monitor) {
  monitor.Warn(fmt::format(
      "a key repeats its noise only under the same schema, and drafts differ between versions of "
      "twofold. If another version released these people with this key, this run draws fresh "
      "noise and spends ε again.\nTo repeat that release, draft a schema with that version, and "
      "pass it with {}.",
      Option("schema")));
}

}  // namespace

void ReleaseVerb(const Job& job, Delivery& result) {
  // Wrong options are refused before any file is opened.
  const Budget budget = job.budget();
  CheckBudget(budget);
  std::ignore = result.receipt_path();
  result.Admit(budget.epsilon.value_or(job.Has("schema") ? 0 : budget.column_epsilon.value_or(0)),
               budget.epsilon.value_or(HUGE_VAL));
  const std::function<Released()> release = StageTables(job, result);
  StagedFile* receipt = result.Stage("receipt");
  StagedFile* tally = result.Stage("tally");
  StagedFile* page = result.Stage("html");
  if (job.Has("key") && !job.Has("schema") && !job.Has("id")) WarnOfDraftUnderKey(job.monitor());

  Released released = release();
  result.Finish(released, receipt, page);
  result.summary += WhatACuratorWouldGive(released.tally);
  if (tally != nullptr) tally->Write(FormatJson(TallyToJson(released.tally)));
  job.monitor().Progress("Writing", 0, 0);
}

}  // namespace twofold

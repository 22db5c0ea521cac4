#include "boundary/protect/protect.h"
#include "boundary/protect/table_people.h"
#include "formats/compression.h"
#include "formats/file_format.h"
#include "inspect/traps/trap_watch.h"
#include "privacy/mechanism/accounting.h"
#include "steps/publish/report_lines.h"
#include "steps/reports/shuffle.h"
#include "verbs/delivery.h"
#include "verbs/key_check.h"
#include "verbs/plan_facts.h"

namespace twofold {

void RandomizeVerb(const Job& job, Delivery& result) {
  if (job.Path("data") == "-" && job.Path("plan") == "-") {
    FailUsage("the table and the plan cannot both come from standard input.");
  }
  const Keying keying = job.keying();
  const size_t threads = job.threads();
  const bool shuffle = job.shuffle();
  const std::shared_ptr<const Plan> plan = job.plan_to_collect();
  CheckKeyForPlan(keying, job.plan_is_grouped_by_default());
  // An engine that works in parts asks for this step first, before anything is spent.
  if (job.On("curated") && !plan->schema.totals.empty()) {
    FailUsage(
        "[totals] cannot be met here: raking needs all released rows together, and these are "
        "restored in parts.\nRemove [totals] from the schema, and rake the released table.");
  }
  if (const auto most = job.Number("max-epsilon")) CheckMaxEpsilon(*plan, *most, job.monitor());
  result.Admit(plan->epsilon, plan->epsilon);
  if (job.Has("ledger")) result.outputs().KeepChecksums();

  StagedFile* file = result.Stage("output");
  const std::filesystem::path output = job.Path("output").value_or("");
  const Compression compression = CompressionOfReports(output);
  // A package can read the lines back from a file, so memory need not grow with them.
  const bool hold = job.context().in_memory && (file == nullptr || IsStream(output));
  result.file_kind = "reports";
  const auto write = [&](std::string_view lines) {
    if (hold) result.file += lines;
    if (file == nullptr) return;
    if (compression == Compression::kNone) return file->Write(lines);
    Buffer bytes;
    bytes.Append(lines);
    Compress(compression, bytes);
    file->Write(bytes.view());
  };
  const TableSource source = job.Table("data", "the frame", job.reading());
  TrapWatch traps(/*refuse_ids=*/!job.On("rows-are-people") && !keying.id);
  TablePeople people(source, shuffle, traps);
  // Only a curator's plan has anything to count.
  ExactCounts counts(*plan);
  Sealed sealed = Protect(people, plan, keying, threads, job.monitor(), &counts);
  CheckKeyForTable(keying, plan->schema, sealed.shapes[0]);
  traps.Report(shuffle, job.monitor());
  if (shuffle) ShufflePeople(sealed, threads, job.monitor());
  PublishReports(sealed, threads, write, job.monitor());
  if (plan->curated()) result.counts = counts.Pack();

  const uint64_t rows = sealed.rows();
  // In a package, a table without rows may be one part of many.
  if (rows == 0 && !job.context().in_memory) {
    FailInput(In(InputName(*job.Path("data"))), "the table has no rows.");
  }
  result.reports = FactsOf(*plan, rows);
  result.summary = DescribePlan(*plan);
  if (!shuffle) result.summary += "The order of the rows is published, and ε does not cover it.\n";
  result.Charge(*plan, NoiseName(sealed));
  result.closing = fmt::format(
      "Wrote {} to {}.\n{}\n", Counted(rows, "report"), result.output_name(),
      job.Has("id") ? "With this key and plan, only people whose values change spend ε again.\nTwo "
                      "waves show who changed, which ε does not cover."
      : job.Has("key") ? "With this key and plan, any change to the table spends ε again.\nA "
                         "repeat shows that nothing changed, which ε does not cover."
                       : "Randomizing the same people again spends ε again.");
}

}  // namespace twofold

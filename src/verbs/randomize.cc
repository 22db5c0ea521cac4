#include "formats/compression.h"
#include "formats/file_format.h"
#include "privacy/mechanism/accounting.h"
#include "verbs/job.h"
#include "verbs/randomize_step.h"

namespace twofold {

void RandomizeVerb(Job& job, Result& result) {
  if (job.Path("data") == "-" && job.Path("plan") == "-") {
    FailUsage("the table and the plan cannot both come from standard input.");
  }
  const RandomizeSettings settings{job.keying(), job.threads(), job.On("shuffle")};
  const std::shared_ptr<const Plan> plan = job.plan();
  if (const auto most = job.Number("max-epsilon")) CheckMaxEpsilon(*plan, *most, job.monitor());

  StagedFile* file = job.Stage("output");
  const std::filesystem::path output = job.Path("output").value_or("");
  const Compression compression = CompressionOfReports(output);
  // A package can read the lines back from a file, so memory need not grow with them.
  const bool hold = job.context().in_memory && (file == nullptr || IsStream(output));
  const auto write = [&](std::string_view lines) {
    if (hold) result.file += lines;
    if (file == nullptr) return;
    if (compression == Compression::kNone) return file->Write(lines);
    Buffer bytes;
    bytes.Append(lines);
    Compress(compression, bytes);
    file->Write(bytes.view());
  };
  const TableSource source =
      job.Table("data", job.Text("source").value_or("the frame"), job.reading());
  const uint64_t rows = RandomizeToLines(source, *plan, settings, write, job.monitor());
  // In a package, a table without rows may be one part of many.
  if (rows == 0 && !job.context().in_memory) {
    FailInput("{}: the table has no rows.", InputName(*job.Path("data")));
  }
  result.reports = FactsOf(*plan, rows);
  result.summary = DescribePlan(*plan);
  result.closing = fmt::format(
      "Wrote {} to {}.\n{}\n", Counted(rows, "report"), job.output_name(),
      job.Has("id")    ? "With this key and plan, only people whose values change spend ε again."
      : job.Has("key") ? "With this key and plan, any change to the table spends ε again."
                       : "Randomizing the same people again spends ε again.");
}

}  // namespace twofold

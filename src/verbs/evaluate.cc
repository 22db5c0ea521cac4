#include "inspect/evaluate/evaluate.h"

#include "inspect/evaluate/evaluate_linked.h"
#include "verbs/job.h"

namespace twofold {
namespace {

Json Compare(const Job& job) {
  EvaluateOptions options{.roles = job.roles(),
                          .quasi = job.Names("quasi"),
                          .sensitive = job.Text("sensitive"),
                          .threads = job.Count("threads")};
  if (job.IsLinked("original")) {
    const std::optional<LinkedSchema> schema = job.linked_schema();
    const LinkedInput original = job.Tables("original", "the original", job.reading());
    const LinkedInput released = job.Tables("released", "the release", {});
    return EvaluateLinked(original, released, schema, job.Text("unit"), options, job.monitor());
  }
  options.schema = job.schema();
  const TableSource original = job.Table("original", "the original", job.reading());
  const TableSource released = job.Table("released", "the release", {});
  return job.Has("person")
             ? EvaluateByPerson(original, released, job.grouping(), options, job.monitor())
             : Evaluate(original, released, options, job.monitor());
}

}  // namespace

void EvaluateVerb(Job& job, Result& result) {
  const bool prints_page = job.Path("html") == "-" && !job.context().in_memory;
  if (job.On("force") && !job.Has("html")) {
    FailUsage("{} has no effect without {}.", Option("force"), Option("html"));
  }
  if (job.On("json") && prints_page) {
    FailUsage("{} and {} cannot both go to standard output.", Option("json"), Option("html"));
  }
  if (job.Path("original") == "-" && job.Path("released") == "-") {
    FailUsage("only one of the tables can come from standard input.");
  }
  StagedFile* page = job.Stage("html", /*secret=*/true);
  const Json evaluation = Compare(job);
  const bool linked = evaluation.contains("links");
  if (page != nullptr) page->Write((linked ? LinkedEvaluationPage : EvaluationPage)(evaluation));
  if (prints_page) return;
  result.figures = {evaluation, (linked ? LinkedEvaluationText : EvaluationText)(evaluation)};
}

}  // namespace twofold

#include <map>

#include "base/json.h"
#include "call.h"
#include "inspect/draft/draft.h"
#include "inspect/draft/draft_linked.h"
#include "inspect/evaluate/evaluate.h"
#include "inspect/evaluate/evaluate_linked.h"
#include "output/companion/companion.h"
#include "steps/tally/tally_io.h"
#include "verbs/release_linked.h"

namespace twofold::python {
namespace {

/// Stages the files beside the table, does the `work`, and publishes what `take` then gives.
template <typename Work, typename Take>
nb::object Complete(Call& call, const Work& work, const Take& take) {
  StagedFile* receipt_file = call.Stage("receipt");
  StagedFile* tally_file = call.Stage("tally");
  StagedFile* page = call.Stage("html");
  const Released released = Unlocked(work);
  if (tally_file != nullptr) tally_file->Write(FormatJson(TallyToJson(released.tally)));
  if (page != nullptr) page->Write(CompanionPage(released.receipt, released.tally));
  return Publish(call, take(), released.receipt, receipt_file);
}

nb::object ReleaseSeveral(Call& call) {
  const LinkedOptions options{.budget = call.budget(),
                              .schema = call.linked_schema(),
                              .unit = call.Text("unit"),
                              .roles = call.roles(),
                              .keying = call.keying(),
                              .threads = call.threads()};
  const LinkedInput input = call.Tables("data", "the frames", call.reading());
  std::map<std::string, FrameSink> frames;
  const LinkedSink sink = call.Sinks(frames);
  const auto take = [&] {
    nb::dict tables;
    for (auto& [name, frame] : frames) tables[ToPython(name)] = frame.Take();
    return frames.empty() ? nb::none() : nb::object(tables);
  };
  return Complete(call, [&] { return ReleaseLinked(input, sink, options, call.monitor()); }, take);
}

nb::object Release(Call& call) {
  if (call.IsLinked("data")) return ReleaseSeveral(call);
  const TableOptions options{.budget = call.budget(),
                             .schema = call.schema(),
                             .roles = call.roles(),
                             .keying = call.keying(),
                             .shuffle = call.Flag("shuffle"),
                             .full_tally = call.Has("tally"),
                             .threads = call.threads()};
  const Grouping grouping = call.grouping();
  const TableSource source =
      call.Table("data", "the frame", call.reading(), call.Path("output").value_or(""));
  FrameSink frame;
  const TableSink sink = call.Sink(frame);
  const auto work = [&] {
    return grouping.person ? ReleaseByPerson(source, sink, options, grouping, call.monitor())
                           : ReleaseTable(source, sink, options, call.monitor());
  };
  return Complete(call, work, [&] { return frame.Take(); });
}

/// Opens the two sides, and returns the long work of comparing them.
std::function<Json()> Comparison(Call& call) {
  EvaluateOptions options{.roles = call.roles(),
                          .quasi = call.Names("quasi"),
                          .sensitive = call.Text("sensitive"),
                          .threads = call.threads()};
  Monitor& monitor = call.monitor();
  if (call.IsLinked("original")) {
    return [options, &monitor, schema = call.linked_schema(), unit = call.Text("unit"),
            original = call.Tables("original", "the original", call.reading()),
            released = call.Tables("released", "the release", {})] {
      return EvaluateLinked(original, released, schema, unit, options, monitor);
    };
  }
  options.schema = call.schema();
  return [options, &monitor, grouping = call.grouping(),
          original = call.Table("original", "the original", call.reading()),
          released = call.Table("released", "the release", {})] {
    return grouping.person ? EvaluateByPerson(original, released, grouping, options, monitor)
                           : Evaluate(original, released, options, monitor);
  };
}

nb::object Compare(Call& call) {
  const std::function<Json()> compare = Comparison(call);
  StagedFile* page = call.Stage("html", /*secret=*/true);
  const Json evaluation = Unlocked(compare);
  const bool linked = evaluation.contains("links");
  if (page != nullptr) page->Write((linked ? LinkedEvaluationPage : EvaluationPage)(evaluation));
  call.outputs().Commit();
  return nb::make_tuple(ToPython(evaluation),
                        ToPython((linked ? LinkedEvaluationText : EvaluationText)(evaluation)));
}

/// Opens the input, and returns the long work of drafting its schema.
std::function<std::string()> Drafting(Call& call) {
  const ReadOptions reading = call.reading();
  const Roles roles = call.roles();
  const size_t threads = call.threads();
  Monitor& monitor = call.monitor();
  if (call.IsLinked("data")) {
    return [=, &monitor, unit = call.Text("unit"),
            input = call.Tables("data", "the frames", reading)] {
      return DraftLinkedSchema(input, unit, roles, threads, monitor);
    };
  }
  return [=, &monitor, source = call.Table("data", "the frame", reading)] {
    Draft draft = DraftSchema(source, roles, threads, monitor);
    draft.schema.header = reading.header.value_or(true);
    return RenderDraft(draft);
  };
}

nb::object DraftText(Call& call) { return Store(call, Drafting(call)); }

}  // namespace

void DefineTables(nb::module_& module) {
  Define(module, "release", Release);
  Define(module, "evaluate", Compare);
  Define(module, "schema", DraftText);
}

}  // namespace twofold::python

#include "call.h"
#include "companion/companion.h"
#include "core/json.h"
#include "evaluate/evaluate.h"
#include "inspect/draft.h"
#include "release/release_table.h"
#include "tally/tally_io.h"

namespace twofold::python {
namespace {

nb::object Release(Call& call) {
  const TableOptions options{.budget = call.budget(),
                             .schema = call.schema(),
                             .roles = call.roles(),
                             .keying = call.keying(),
                             .shuffle = call.Flag("shuffle"),
                             .full_tally = call.Has("tally"),
                             .threads = call.threads()};
  const TableSource source =
      call.Table("data", "the frame", call.reading(), call.Path("output").value_or(""));
  FrameSink frame;
  const TableSink sink = call.Sink(frame);
  StagedFile* receipt_file = call.Stage("receipt");
  StagedFile* tally_file = call.Stage("tally");
  StagedFile* page = call.Stage("html");
  OutputSet& outputs = call.outputs();
  const Json receipt = Unlocked([&] {
    const Released released = ReleaseTable(source, sink, options, call.monitor());
    if (receipt_file != nullptr) receipt_file->Write(FormatJson(released.receipt));
    if (tally_file != nullptr) tally_file->Write(FormatJson(TallyToJson(released.tally)));
    if (page != nullptr) page->Write(CompanionPage(released.receipt, released.tally));
    outputs.Commit();
    return released.receipt;
  });
  return nb::make_tuple(frame.Take(), ToPython(receipt), ToPython(Summarize(receipt)));
}

nb::object Compare(Call& call) {
  const EvaluateOptions options{.schema = call.schema(),
                                .roles = call.roles(),
                                .quasi = call.Names("quasi"),
                                .sensitive = call.Text("sensitive"),
                                .threads = call.threads()};
  const TableSource original = call.Table("original", "the original", call.reading());
  const TableSource released = call.Table("released", "the release", {});
  StagedFile* page = call.Stage("html", /*secret=*/true);
  const Json evaluation =
      Unlocked([&] { return Evaluate(original, released, options, call.monitor()); });
  if (page != nullptr) page->Write(EvaluationPage(evaluation));
  call.outputs().Commit();
  return nb::make_tuple(ToPython(evaluation), ToPython(EvaluationText(evaluation)));
}

nb::object DraftText(Call& call) {
  const ReadOptions reading = call.reading();
  const Roles roles = call.roles();
  const size_t threads = call.threads();
  const TableSource source = call.Table("data", "the frame", reading);
  StagedFile* file = call.Stage("output");
  Draft draft = Unlocked([&] { return DraftSchema(source, roles, threads, call.monitor()); });
  draft.schema.header = reading.header.value_or(true);
  const std::string text = RenderDraft(draft);
  if (file != nullptr) file->Write(text);
  call.outputs().Commit();
  return ToPython(text);
}

}  // namespace

void DefineTables(nb::module_& module) {
  Define(module, "release", Release);
  Define(module, "evaluate", Compare);
  Define(module, "schema", DraftText);
}

}  // namespace twofold::python

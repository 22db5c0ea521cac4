#include "verbs/steps.h"

#include <algorithm>

#include "base/json.h"
#include "call.h"
#include "output/companion/estimates.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/random/key_file.h"
#include "steps/fit/model_io.h"
#include "steps/plan/plan_io.h"
#include "steps/restore/calibrate.h"
#include "steps/tally/tally_io.h"

namespace twofold::python {
namespace {

std::shared_ptr<const Plan> PlanOf(Call& call) {
  const auto [json, source] = call.Stored("plan");
  return std::make_shared<const Plan>(PlanFromJson(json, source));
}

Tally TallyOf(Call& call) {
  const auto [json, source] = call.Stored("tally");
  return TallyFromJson(json, source);
}

Model ModelOf(Call& call) {
  const auto [json, source] = call.Stored("model");
  return ModelFromJson(json, source);
}

Intake IntakeOf(const Call& call) { return {call.Flag("skip_invalid"), call.threads()}; }

/// Reports carry kept cells as text. The frame `types` says what they were.
TableSink WithKeptTypes(Call& call, TableSink sink) {
  if (!call.Has("types")) return sink;
  const TableInfo types = FrameSource(call.Object("types"), "the frame").open(nullptr)->info();
  return [types, sink = std::move(sink)](OutputLayout layout) {
    for (OutputColumn& output : layout.columns) {
      const auto found = std::ranges::find(types.columns, output.column.name, &ColumnInfo::name);
      if (found != types.columns.end()) output.declared = *found;
    }
    return sink(layout);
  };
}

nb::object Keygen(Call& call) {
  call.Stage("output", /*secret=*/true)->Write(NewKeyFile());
  call.outputs().Commit();
  return nb::none();
}

nb::object NewPlan(Call& call) {
  const Budget budget = call.budget();
  CheckBudget(budget);
  const Plan plan = PlanCollection(call.schema().value(), call.roles(), budget, call.monitor());
  return Store(call, [&] { return FormatJson(PlanToJson(plan)); });
}

nb::object ForecastErrors(Call& call) {
  const Json forecast = Forecast(*PlanOf(call), call.Count("rows").value());
  return nb::make_tuple(ToPython(forecast), ToPython(ForecastText(forecast)));
}

nb::object RowsInBatch(Call& call) { return nb::int_(BatchRows(*PlanOf(call))); }

nb::object RandomizeRows(Call& call) {
  const auto plan = PlanOf(call);
  if (const auto most = call.Number("max_epsilon")) CheckMaxEpsilon(*plan, *most, call.monitor());
  const RandomizeSettings settings{call.keying(), call.threads(), call.Flag("shuffle")};
  const TableSource source =
      call.Table("data", call.Text("source").value_or("the frame"), call.reading());
  const auto draw = [&] {
    std::string lines;
    const auto write = [&](std::string_view more) { lines += more; };
    RandomizeToLines(source, *plan, settings, write, call.monitor());
    return lines;
  };
  const nb::object reports =
      Store(call, draw, CompressionOfReports(call.Path("output").value_or("")));
  nb::list kept;
  for (const Column& column : plan->schema.columns) {
    if (column.role == Role::kKeep) kept.append(ToPython(column.name));
  }
  return nb::make_tuple(reports, kept);
}

nb::object AddUp(Call& call) {
  const auto plan = PlanOf(call);
  const ReportSources sources = call.reports();
  const Intake intake = IntakeOf(call);
  return Store(call, [&] {
    return FormatJson(TallyToJson(TallySources(sources, plan, intake, call.monitor())));
  });
}

/// How many reports a tally counts, and how many of them a fit wants as its sample.
nb::object Count(Call& call) {
  const Tally tally = TallyOf(call);
  return nb::make_tuple(tally.rows(), CalibrationRows(*tally.plan, tally.rows()));
}

nb::object Estimate(Call& call) {
  const Json estimate = EstimateShares(TallyOf(call), call.Names("by"));
  return nb::make_tuple(ToPython(estimate), ToPython(EstimateText(estimate)));
}

nb::object FitModel(Call& call) {
  const auto plan = PlanOf(call);
  const auto tally = call.Has("tally") ? std::make_unique<Tally>(TallyOf(call)) : nullptr;
  const ReportSources sources = call.reports();
  const Intake intake = IntakeOf(call);
  return Store(call, [&] {
    return FormatJson(ModelToJson(FitReports(sources, plan, tally.get(), intake, call.monitor())));
  });
}

nb::object RestoreRows(Call& call) {
  const Model model = ModelOf(call);
  const ReportSources sources = call.reports();
  const Intake intake = IntakeOf(call);
  RestoreSettings settings{.shuffle = call.Flag("shuffle")};
  if (const auto key = call.keying().key) settings.key = RestoreKey(*key, model);
  const std::optional<std::string> part = call.Text("part_secret");
  if (part) settings.key = Hasher().Add(*part).Finish();
  FrameSink frame;
  const TableSink sink = WithKeptTypes(call, call.Sink(frame));
  StagedFile* receipt_file = call.Stage("receipt");
  const Coverage coverage = Unlocked(
      [&] { return RestoreReports(sources, model, sink, settings, intake, call.monitor()); });
  if (part) return frame.Take();
  if (coverage.rows == 0) FailInput("there are no reports to restore.");
  const Json receipt = MakeReceipt(model, coverage, settings.shuffle, Randomness::kCollected);
  if (const auto warning = NoiseWarning(receipt)) call.monitor().Warn(*warning);
  return Publish(call, frame.Take(), receipt, receipt_file);
}

/// The receipt of a table whose parts are restored later, from the reports that `tally` counts.
nb::object Receipt(Call& call) {
  const Json receipt = MakeReceipt(ModelOf(call), Coverage::Of(TallyOf(call)), call.Flag("shuffle"),
                                   Randomness::kCollected);
  if (const auto warning = NoiseWarning(receipt)) call.monitor().Warn(*warning);
  return Publish(call, nb::none(), receipt, nullptr);
}

}  // namespace

void DefineSteps(nb::module_& module) {
  Define(module, "keygen", Keygen);
  Define(module, "plan", NewPlan);
  Define(module, "forecast", ForecastErrors);
  Define(module, "batch_rows", RowsInBatch);
  Define(module, "randomize", RandomizeRows);
  Define(module, "tally", AddUp);
  Define(module, "count", Count);
  Define(module, "estimate", Estimate);
  Define(module, "fit", FitModel);
  Define(module, "restore", RestoreRows);
  Define(module, "receipt", Receipt);
}

}  // namespace twofold::python

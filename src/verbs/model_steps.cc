#include "base/fail.h"
#include "base/json.h"
#include "base/names.h"
#include "steps/collect/opened_source.h"
#include "steps/collect/report_reader.h"
#include "steps/fit/model_io.h"
#include "steps/publish/learn.h"
#include "steps/publish/table_rows.h"
#include "verbs/steps.h"

namespace twofold {
namespace {

void StoreReports(const ReportSources& sources, const Intake& intake, ReportStore& store,
                  Monitor& monitor) {
  ReportReader reader(*store.plan(), intake, SinkOf(store), monitor);
  for (const ReportSource& source : sources) {
    const OpenedSource opened = OpenSource(source);
    if (!opened.lines) {
      FailInput("{} is a tally, and this step needs the reports themselves.", source.name);
    }
    reader.Read(source, *opened.lines);
  }
  reader.Finish();
}

}  // namespace

Model FitReports(const ReportSources& reports, const std::shared_ptr<const Plan>& plan,
                 const Tally* tally, const Intake& intake, Monitor& monitor) {
  if (tally != nullptr) RequireTallyOf(*plan, *tally, "the tally");
  ReportStore store(plan);
  StoreReports(reports, intake, store, monitor);
  if (store.rows() == 0) FailInput("there are no reports to fit a model to.");
  if (tally != nullptr && tally->rows() < store.rows()) {
    FailInput("the tally counts {}, fewer than the {} given.\nTally all of them first.",
              Counted(tally->rows(), "person", "people"), Counted(store.rows(), "report"));
  }
  // This key only picks a sample of public reports, so it need be no secret.
  const Key key = Hasher().Add("fit").Add(plan->id).Finish();
  if (tally != nullptr) return Learn(*tally, store, key, intake.threads, monitor);
  const Tally empty =
      plan->budget.method == Method::kJoint ? EmptyTally(plan) : EmptyTally(plan, {});
  return Learn(TallyReports(store, empty, intake.threads, monitor), store, key, intake.threads,
               monitor);
}

Key RestoreKey(const Key& key, const Model& model) {
  return Hasher(key).Add("restore").Add(ModelToJson(model).dump()).Finish();
}

Coverage RestoreReports(const ReportSources& reports, const Model& model, const TableSink& sink,
                        const RestoreSettings& settings, const Intake& intake, Monitor& monitor) {
  ReportStore store(model.plan);
  StoreReports(reports, intake, store, monitor);
  return RestoreTable(store, model, settings.key, LayoutOf(model.plan->schema), sink,
                      settings.shuffle, intake.threads, monitor);
}

}  // namespace twofold

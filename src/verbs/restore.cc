#include <algorithm>
#include <tuple>
#include <utility>

#include "base/message.h"
#include "base/progress_only.h"
#include "steps/fit/model_io.h"
#include "steps/publish/publish.h"
#include "steps/publish/table_rows.h"
#include "steps/receipt/summary.h"
#include "verbs/cells_hash.h"
#include "verbs/delivery.h"

namespace twofold {
namespace {

/// Reports carry kept cells as text. The table "types" says what they were.
TableSink WithKeptTypes(const Job& job, TableSink sink) {
  if (!job.Has("types")) return sink;
  const TableInfo types = job.Table("types", "the frame", {}).open(nullptr)->info();
  return [types, sink = std::move(sink)](OutputLayout layout) {
    for (OutputColumn& output : layout.columns) {
      const auto found = std::ranges::find(types.columns, output.column.name, &ColumnInfo::name);
      if (found != types.columns.end()) output.declared = *found;
    }
    return sink(layout);
  };
}

/// The same key, model and reports give the same rows. It tells nothing of the owner's key.
Key RestoreKey(const Job& job, const FittedModel& model) {
  if (const auto secret = job.Text("part-secret")) return Hasher().Add(*secret).Finish();
  const std::optional<Key> key = job.keying().key;
  return key ? Hasher(*key).Add("restore").Add(ModelToJson(model).dump()).Finish() : Key::Fresh();
}

}  // namespace

void RestoreVerb(const Job& job, Delivery& result) {
  const CollectOptions collecting = job.collect_options();
  std::ignore = result.receipt_path();
  const FittedModel model = job.model();
  RequireCollectable(*model.plan, "`restore`", job.On("curated"));
  result.ChooseLanguage(model.plan->schema.language);
  const Key key = RestoreKey(job, model);
  CellsHash cells;
  TableRows rows(cells.Watching(model.plan->schema, WithKeptTypes(job, result.Sink())));
  StagedFile* receipt = result.Stage("receipt");
  StagedFile* page = result.Stage("html");

  Sealed sealed = Collect(job.reports(), model.plan, collecting, job.monitor());
  sealed.key = key;
  PublishOptions options{.shuffle = job.shuffle(),
                         .threads = collecting.threads,
                         .model = &model,
                         .full_tally = page != nullptr};
  if (job.Has("part-secret")) {
    // The caller shuffles the parts together.
    options.secret_order = std::exchange(options.shuffle, false);
    // The receipt and the warnings are those of the whole table, which ReceiptVerb gives.
    ProgressOnly quiet(job.monitor());
    std::ignore = Publish(std::move(sealed), rows, options, quiet);
    result.receipt = Json{{kCellsHash, cells.Hex()}};
    return;
  }
  if (sealed.rows() == 0) FailInput("there are no reports to restore.");
  Released released = Publish(std::move(sealed), rows, options, job.monitor());
  released.receipt[kCellsHash] = cells.Hex();
  result.Finish(released, receipt, page);
}

void ReceiptVerb(const Job& job, Delivery& result) {
  const Tally tally = job.tally();
  const FittedModel model = job.model();
  const Sealed sample = Collect(job.reports(), model.plan, job.collect_options(), job.monitor());
  Released released{ReceiptOfParts(model, tally, sample, job.shuffle())};
  if (const auto warning = NoiseWarning(released.receipt)) Warn(job.monitor(), "{}", *warning);
  result.Finish(released, nullptr, nullptr);
  result.summary += WhatACuratorWouldGive(tally);
}

}  // namespace twofold

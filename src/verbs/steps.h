#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "input/reader.h"
#include "output/tables/writer.h"
#include "privacy/boundary/table_people.h"
#include "privacy/mechanism/accounting.h"
#include "privacy/random/key.h"
#include "steps/collect/report_source.h"
#include "steps/fit/model.h"
#include "steps/tally/tally.h"
#include "twofold/monitor.h"

namespace twofold {

// The steps of a release, run apart, with reports as JSON Lines between them. CheckMaxEpsilon goes
// before the second. No result depends on the number of threads.

/// The plan for `schema` with `roles` applied. Warns if the schema was read from the data.
[[nodiscard]] Plan PlanCollection(Schema schema, const Roles& roles, const Budget& budget,
                                  Monitor& monitor);

/// Gives `write` one line for each row, many whole lines at a time, and returns how many. The lines
/// are in row order, or in random order if `settings.shuffled`.
uint64_t RandomizeToLines(const TableSource& source, const Plan& plan,
                          const RandomizeSettings& settings,
                          const std::function<void(std::string_view lines)>& write,
                          Monitor& monitor);

/// How reports are read. The monitor is warned of skipped ones, and told of resent ones.
struct Intake {
  bool skip_invalid = false;
  size_t threads = 1;
};

/// Refuses a tally of another plan, which messages call `name`.
void RequireTallyOf(const Plan& plan, const Tally& tally, const std::string& name);

/// The sum of `sources`, each of which holds reports or a tally of `plan`. They may be empty.
[[nodiscard]] Tally TallySources(const ReportSources& sources,
                                 const std::shared_ptr<const Plan>& plan, const Intake& intake,
                                 Monitor& monitor);

/// A model of `reports`; the same reports give the same model. If there is a `tally`, it is fitted
/// instead, and `reports` need only be a random sample of those it counts: CalibrationRows are
/// used.
[[nodiscard]] Model FitReports(const ReportSources& reports,
                               const std::shared_ptr<const Plan>& plan, const Tally* tally,
                               const Intake& intake, Monitor& monitor);

/// What the owner's `key` gives for RestoreSettings::key. It tells nothing of `key`.
[[nodiscard]] Key RestoreKey(const Key& key, const Model& model);

struct RestoreSettings {
  /// The same key, model and reports give the same rows. Parts of one table need different keys.
  Key key = Key::Fresh();
  bool shuffle = false;
};

/// Writes one row for each report, in the schema's column order. MakeReceipt takes the result,
/// which may be summed over the parts of a table. No reports give a table without rows.
[[nodiscard]] Coverage RestoreReports(const ReportSources& reports, const Model& model,
                                      const TableSink& sink, const RestoreSettings& settings,
                                      const Intake& intake, Monitor& monitor);

}  // namespace twofold

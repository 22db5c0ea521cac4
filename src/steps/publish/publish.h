#pragma once

#include "base/json.h"
#include "steps/publish/learn.h"
#include "steps/publish/row_sink.h"
#include "twofold/monitor.h"

namespace twofold {

struct PublishOptions {
  /// Whether the rows are written in random order.
  bool shuffle = false;
  size_t threads = 1;
  /// A model that was fitted earlier. Without one, it is learnt from the sealed value.
  const FittedModel* model = nullptr;
  /// Whether the order of the people is a secret although the caller, not `shuffle`, hides it.
  bool secret_order = false;
  /// Whether the tally is wanted, and crosses columns, even if the method does not need that.
  bool full_tally = false;
};

/// What may be published beside the rows.
struct Released {
  Json receipt;
  /// Without a plan if the model was given, since nothing is counted then but for `full_tally`.
  Tally tally;
  /// The sealed value's NoiseName.
  std::string noise;
};

/// The same for two runs exactly if an owner's key gave them the same noise. It tells nothing else.
[[nodiscard]] std::string NoiseName(const Sealed& sealed);

/// Tallies, fits and restores. It is post-processing: the build keeps it from including anything
/// that reads true values. The result depends on the sealed key, and not on the number of threads.
/// Warns `monitor` if the release is mostly noise.
[[nodiscard]] Released Publish(Sealed sealed, RowSink& rows, const PublishOptions& options,
                               Monitor& monitor);

/// The receipt of a release that an engine restores in parts, later. Its grades are those of the
/// rows that the model gives to a random `sample` of the people whom `tally` counts.
[[nodiscard]] Json ReceiptOfParts(const FittedModel& model, const Tally& tally,
                                  const Sealed& sample, bool shuffled);

}  // namespace twofold

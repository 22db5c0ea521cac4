#pragma once

#include <vector>

#include "base/json_fwd.h"
#include "privacy/random/random.h"
#include "steps/fit/fitted_model.h"
#include "steps/reports/sealed.h"
#include "twofold/monitor.h"

namespace twofold {

class Raking;

/// A batch of people after the second perturbation.
struct Restored {
  CodeBatch codes;
  TextColumns kept;
};

/// Turns restored records into what is published: a table, linked tables or codes in memory.
class RowSink {
 public:
  virtual ~RowSink() = default;

  /// May improve a fitted model's shares with what the sink knows of its columns.
  virtual void Revise(const Tally& /*tally*/, FittedModel& /*model*/, Monitor& /*monitor*/) const {}

  /// What a sink is told before the first batch. All of it outlives the call to Finish.
  struct Setting {
    const Sealed& sealed;
    const FittedModel& model;
    size_t threads;
    size_t slots;
    Monitor& monitor;
  };
  virtual void Start(const Setting& setting) = 0;

  /// Where a person has several rows, makes them from the restored and the `kept` codes. It leaves
  /// in `people` equally many records for each person, as a curator would count them.
  virtual void Complete(size_t /*slot*/, Restored& /*people*/, const CodeBatch& /*kept*/,
                        RandomStream& /*random*/) {}

  /// If there is one after Start, every batch goes to Render alone first, for it to count the rows.
  [[nodiscard]] virtual Raking* raking() const { return nullptr; }

  /// The two stages of a Pipeline: many batches at a time, and then one at a time in order.
  /// Render may take the contents of `people`.
  virtual void Render(size_t slot, Restored& people, RandomStream& random) = 0;
  virtual void Append(size_t slot) = 0;

  /// Completes the output, and adds to `receipt` what only the sink knows.
  virtual void Finish(Json& receipt) = 0;
};

}  // namespace twofold

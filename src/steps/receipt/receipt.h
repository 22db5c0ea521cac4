#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/json_fwd.h"
#include "privacy/random/keying.h"
#include "steps/fit/model.h"
#include "steps/reports/reports.h"

namespace twofold {

/// How much of a release rests on reports.
struct Coverage {
  uint64_t rows = 0;
  /// Protected cells that their person was asked about.
  uint64_t asked_cells = 0;

  void Add(const Plan& plan, const Reports& reports);
  /// That of the reports which `tally` counts.
  [[nodiscard]] static Coverage Of(const Tally& tally);
};

/// The public record of a release. It is made from the model, and so from reports alone.
[[nodiscard]] Json MakeReceipt(const Model& model, const Coverage& coverage, bool shuffled,
                               Randomness randomness);

/// A few lines on a receipt for the operator, leading with ε per person.
[[nodiscard]] std::string Summarize(const Json& receipt);

/// Says in plain words that the release is mostly noise and what would help, if that is so.
[[nodiscard]] std::optional<std::string> NoiseWarning(const Json& receipt);

}  // namespace twofold

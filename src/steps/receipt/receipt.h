#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json_fwd.h"
#include "privacy/random/keying.h"
#include "steps/receipt/released_tables.h"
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

/// The public record of a release. It is made from the model, and so from what was sealed alone.
[[nodiscard]] Json MakeReceipt(const FittedModel& model, const Coverage& coverage,
                               const Misfits& misfits, bool shuffled, Randomness randomness);

/// Whether a person may have several rows in the release that `receipt` describes.
[[nodiscard]] bool HasSeveralRows(const Json& receipt);

/// For such a release, the table of people or the column that says whose a row is.
[[nodiscard]] std::string UnitKey(const Json& receipt);
/// What one ε is for, in a sentence: the name of a [unit], or else "person".
[[nodiscard]] std::string UnitName(const Json& receipt);

/// The guarantee of a `receipt` in words. `also_public` ends in a space, and
/// `drafted` says what was read from the data, if anything was.
[[nodiscard]] std::string GuaranteeText(const Json& receipt, bool linked,
                                        std::string_view also_public, std::string_view drafted);

}  // namespace twofold

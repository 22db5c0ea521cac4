#pragma once

#include <cstdint>
#include <string_view>

#include "twofold/export.h"

namespace twofold {

/// Receives what the operator should know. None of it may be published: warnings are computed
/// from the original. The base class ignores everything.
///
/// All calls come from the thread that called the library.
class TWOFOLD_API Monitor {
 public:
  virtual ~Monitor() = default;

  /// Something that weakens the release or its guarantee.
  virtual void Warn(std::string_view /*message*/) {}

  /// Something that was detected or decided on the operator's behalf.
  virtual void Note(std::string_view /*message*/) {}

  /// Called often during long work; `total` is 0 when unknown. Throw to stop the work: nothing is
  /// then written.
  virtual void Progress(std::string_view /*stage*/, uint64_t /*done*/, uint64_t /*total*/) {}
};

}  // namespace twofold

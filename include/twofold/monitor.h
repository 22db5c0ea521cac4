#pragma once

#include <cstdint>
#include <string_view>

#include "twofold/export.h"
#include "twofold/message.h"

namespace twofold {

enum class Severity {
  kNote,     ///< Something that was detected or decided on the operator's behalf.
  kWarning,  ///< Something that weakens the release or its guarantee.
};

/// Receives what the operator should know. None of it may be published: warnings are computed
/// from the original. The base class ignores everything.
///
/// All calls come from the thread that called the library.
class TWOFOLD_API Monitor {
 public:
  virtual ~Monitor() = default;

  /// Receives each message as data. Unless it is overridden, it words the message as the program
  /// does, and passes that to `Warn` or `Note`.
  virtual void Hear(Severity severity, const Message& message) {
    severity == Severity::kWarning ? Warn(Worded(message)) : Note(Worded(message));
  }

  virtual void Warn(std::string_view /*message*/) {}
  virtual void Note(std::string_view /*message*/) {}

  /// Called often during long work; `total` is 0 when unknown. Throw to stop the work: nothing is
  /// then written.
  virtual void Progress(std::string_view /*stage*/, uint64_t /*done*/, uint64_t /*total*/) {}
};

}  // namespace twofold

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "base/json.h"

namespace twofold::app {

/// Calls of the C entry, each on a thread of its own, so that the server never waits for one.
class Runs {
 public:
  Runs();
  /// Cancels them all, and waits.
  ~Runs();

  /// Returns the run's id. One that is not `lasting` is cancelled when nobody asks after it.
  uint64_t Start(const std::string& verb, const Json& options, bool lasting = false);

  /// While it is `running`: its `stage`, and how much is `done` of a `total`. Then its `notes`, and
  /// its `result` or its `problem`.
  [[nodiscard]] Json State(uint64_t id);
  [[nodiscard]] bool IsRunning(uint64_t id) const;

  void Cancel(uint64_t id);
  void CancelAllAndWait();

  /// Cancels and forgets the runs that nobody asks after.
  void Prune();

 private:
  class Run;

  [[nodiscard]] Run& Find(uint64_t id) const;

  std::map<uint64_t, std::unique_ptr<Run>> runs_;
  uint64_t last_id_ = 0;
};

}  // namespace twofold::app

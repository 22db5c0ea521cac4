#pragma once

#include <cstddef>
#include <functional>

#include "base/pipeline.h"

namespace twofold {

/// The threads that a long computation may use, and the way to stop it.
struct Executor {
  size_t threads = 1;
  /// Called now and then on the calling thread; may throw to stop the work.
  std::function<void()> poll;

  /// Calls `work(i)` for each i below `count`.
  void ForEach(size_t count, const std::function<void(size_t)>& work) const {
    ParallelFor(threads, count, work, poll);
  }
};

}  // namespace twofold

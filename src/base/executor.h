#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "base/crew.h"
#include "base/pipeline.h"

namespace twofold {

/// The threads that a long computation may use, and the way to stop it.
struct Executor {
  size_t threads = 1;
  /// Called now and then on the calling thread; may throw to stop the work.
  std::function<void()> poll;
  std::unique_ptr<Crew> crew = std::make_unique<Crew>();

  /// Calls `work(i)` for each i below `count`. `work` may not use this executor.
  void ForEach(size_t count, const std::function<void(size_t)>& work) const {
    ParallelFor(*crew, threads, count, work, poll);
  }
};

}  // namespace twofold

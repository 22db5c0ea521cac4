#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace twofold {

/// Helper threads that stay from one task to the next, because starting a thread takes as long as a
/// short task. They end with this object, so none outlives a verb into a process that may fork.
class Crew {
 public:
  Crew() = default;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Calls `serve(0)`, and lets helpers join in with other numbers below `threads` until it
  /// returns. `serve` must not throw, and must finish the task even if nobody joins. One task at a
  /// time.
  void Run(size_t threads, const std::function<void(size_t thread)>& serve);

 private:
  void Help();

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  const std::function<void(size_t)>* serve_ = nullptr;
  /// How many more helpers may join, and how many are at work.
  size_t seats_ = 0;
  size_t working_ = 0;
  bool dismissed_ = false;
  /// Last, so that they are joined before the rest is destroyed.
  std::vector<std::jthread> helpers_;
};

}  // namespace twofold

#pragma once

#include <chrono>
#include <functional>
#include <utility>

namespace twofold {

/// How often a thread that waits looks whether the work was stopped.
inline constexpr std::chrono::milliseconds kWaitingInterval{100};

/// While it exists, tells this thread how to learn that it should give up waiting on a pipe.
/// A signal wakes only one thread, and seldom the one that is blocked.
class WhileWaiting {
 public:
  /// `check` throws to end the wait.
  explicit WhileWaiting(std::function<void()> check)
      : check_(std::move(check)), outer_(std::exchange(Current(), this)) {}
  WhileWaiting(const WhileWaiting&) = delete;
  WhileWaiting& operator=(const WhileWaiting&) = delete;
  ~WhileWaiting() { Current() = outer_; }

  /// Runs this thread's check. Returns false if it has none.
  static bool Check() {
    if (Current() != nullptr) Current()->check_();
    return Current() != nullptr;
  }

 private:
  static WhileWaiting*& Current() {
    thread_local WhileWaiting* current = nullptr;
    return current;
  }

  std::function<void()> check_;
  WhileWaiting* outer_;
};

}  // namespace twofold

#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "input/cell_block.h"

namespace twofold {

/// Turns a parser that pushes a whole file into one that is asked for a block at a time, by running
/// it on a thread of its own. At most one finished block waits.
class BlockChannel {
 public:
  /// `produce` calls Put for each block, and lets its exceptions through.
  explicit BlockChannel(std::function<void(BlockChannel&)> produce)
      : thread_([this, produce = std::move(produce)] { Run(produce); }) {}

  ~BlockChannel() {
    Change([&] { abandoned_ = true; });
    thread_.join();
  }

  /// Exchanges `block` for a used one.
  void Put(CellBlock& block) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !full_ || abandoned_; });
    if (abandoned_) throw Abandoned();
    std::swap(block, waiting_);
    full_ = true;
    changed_.notify_all();
  }

  /// False at the end. Throws what the producer threw, after the blocks that came before.
  bool Take(CellBlock& block) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return full_ || finished_; });
    if (!full_ && failure_) std::rethrow_exception(failure_);
    if (!full_) return false;
    std::swap(block, waiting_);
    full_ = false;
    changed_.notify_all();
    return true;
  }

 private:
  struct Abandoned : std::exception {};

  void Run(const std::function<void(BlockChannel&)>& produce) {
    try {
      produce(*this);
    } catch (...) {
      Change([&] { failure_ = std::current_exception(); });
    }
    Change([&] { finished_ = true; });
  }

  void Change(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  CellBlock waiting_;
  bool full_ = false;
  bool finished_ = false;
  bool abandoned_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace twofold

#include "base/pipeline.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/crew.h"
#include "base/fail.h"
#include "base/waiting.h"

namespace twofold {
namespace {

constexpr size_t kMaxThreads = 256;
// More threads than this wait on the serial stages and only add memory.
constexpr size_t kDefaultThreadLimit = 16;

class Scheduler {
 public:
  Scheduler(const Pipeline& pipeline, size_t slots) : pipeline_(pipeline), worked_(slots) {}

  void Serve(size_t thread) {
    const WhileWaiting waiting([&] {
      if (thread == 0 && pipeline_.poll) pipeline_.poll();
      const std::lock_guard guard(mutex_);
      if (error_) std::rethrow_exception(error_);
    });
    std::unique_lock lock(mutex_);
    while (finished_ < end_) {
      if (!finishing_ && worked_[finished_ % worked_.size()]) {
        Finish(lock);
      } else if (!fetching_ && fetched_ < std::min(end_, finished_ + worked_.size())) {
        FetchAndWork(lock, thread);
      } else {
        changed_.wait_for(lock, kWaitingInterval);
      }
      if (thread == 0 && pipeline_.poll && !error_) Attempt(lock, 0, pipeline_.poll);
    }
    changed_.notify_all();
  }

  void Rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  /// Runs `action` unlocked. A failure ends the stream before `item`.
  template <typename Action>
  void Attempt(std::unique_lock<std::mutex>& lock, size_t item, const Action& action) {
    std::exception_ptr error;
    lock.unlock();
    try {
      action();
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (error && (!error_ || item < end_)) {
      end_ = std::min(end_, item);
      error_ = error;
    }
    changed_.notify_all();
  }

  void FetchAndWork(std::unique_lock<std::mutex>& lock, size_t thread) {
    const size_t item = fetched_++;
    const size_t slot = item % worked_.size();
    bool more = false;
    fetching_ = true;
    Attempt(lock, item, [&] { more = pipeline_.fetch(slot); });
    fetching_ = false;
    if (!more) end_ = std::min(end_, item);
    if (item >= end_) return;
    Attempt(lock, item, [&] { pipeline_.work(slot, item, thread); });
    worked_[slot] = true;
  }

  void Finish(std::unique_lock<std::mutex>& lock) {
    const size_t slot = finished_ % worked_.size();
    finishing_ = true;
    Attempt(lock, finished_, [&] {
      if (pipeline_.finish) pipeline_.finish(slot);
    });
    finishing_ = false;
    worked_[slot] = false;
    ++finished_;
  }

  const Pipeline& pipeline_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<bool> worked_;
  size_t fetched_ = 0;
  size_t finished_ = 0;
  size_t end_ = SIZE_MAX;
  bool fetching_ = false;
  bool finishing_ = false;
  std::exception_ptr error_;
};

void RunWith(Crew& crew, const Pipeline& pipeline, size_t threads, size_t slots) {
  Scheduler scheduler(pipeline, slots);
  crew.Run(threads, [&](size_t thread) { scheduler.Serve(thread); });
  scheduler.Rethrow();
}

size_t AvailableCores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

size_t ThreadCount(std::optional<size_t> wanted) {
  if (!wanted) return std::clamp<size_t>(AvailableCores(), 1, kDefaultThreadLimit);
  if (*wanted < 1 || *wanted > kMaxThreads) {
    FailUsage("{} must be from 1 to {}.", Option("threads"), kMaxThreads);
  }
  return *wanted;
}

void Pipeline::Run(size_t threads, size_t slots) const {
  Crew crew;
  RunWith(crew, *this, threads, slots);
}

void ParallelFor(Crew& crew, size_t threads, size_t count, const std::function<void(size_t)>& work,
                 const std::function<void()>& poll) {
  size_t next = 0;
  const Pipeline pipeline{.fetch = [&](size_t) { return next++ < count; },
                          .work = [&](size_t, size_t item, size_t) { work(item); },
                          .poll = poll};
  RunWith(crew, pipeline, std::min(threads, count), count + 1);
}

void ParallelFor(size_t threads, size_t count, const std::function<void(size_t)>& work,
                 const std::function<void()>& poll) {
  Crew crew;
  ParallelFor(crew, threads, count, work, poll);
}

}  // namespace twofold

#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace twofold {

class Crew;

/// The number of threads to use: the caller's choice, checked, or the cores available.
[[nodiscard]] size_t ThreadCount(std::optional<size_t> wanted = std::nullopt);

/// Streams items through three stages. Each stage gets the index of a slot, in which the caller
/// keeps the item; memory is bounded by the number of slots.
struct Pipeline {
  /// One at a time, in order. Returns false when there are no more items.
  std::function<bool(size_t slot)> fetch;
  /// Many at a time. `item` counts from 0; `thread` is below the number of threads.
  std::function<void(size_t slot, size_t item, size_t thread)> work;
  /// One at a time, in order. Optional.
  std::function<void(size_t slot)> finish;
  /// On the calling thread, between items: the place for Monitor calls. Optional.
  std::function<void()> poll;

  [[nodiscard]] static size_t Slots(size_t threads) { return threads == 1 ? 1 : 2 * threads; }

  /// Runs on `threads` threads, the caller's among them. Of several failures, the earliest item's
  /// is thrown, so that the error does not depend on timing.
  void Run(size_t threads) const { Run(threads, Slots(threads)); }
  /// With more slots, work goes on for longer while `finish` waits on a disk.
  void Run(size_t threads, size_t slots) const;
};

/// Calls `work(i)` for each i below `count`, on up to `threads` threads.
void ParallelFor(size_t threads, size_t count, const std::function<void(size_t)>& work,
                 const std::function<void()>& poll = {});
/// The same with helpers that the caller keeps for its next task.
void ParallelFor(Crew& crew, size_t threads, size_t count, const std::function<void(size_t)>& work,
                 const std::function<void()>& poll);

}  // namespace twofold

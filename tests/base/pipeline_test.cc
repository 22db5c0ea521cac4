#include "base/pipeline.h"

#include <numeric>
#include <thread>
#include <vector>

#include "base/executor.h"
#include "base/fail.h"
#include "support/checks.h"

namespace twofold {
namespace {

TEST(Pipeline, FinishesInOrderOnAnyNumberOfThreads) {
  for (const size_t threads : {1, 2, 5}) {
    std::vector<size_t> slots(Pipeline::Slots(threads));
    std::vector<size_t> finished;
    size_t next = 0;
    Pipeline{.fetch = [&](size_t) { return next++ < 1000; },
             .work = [&](size_t slot, size_t item, size_t) { slots[slot] = item; },
             .finish = [&](size_t slot) { finished.push_back(slots[slot]); }}
        .Run(threads);
    std::vector<size_t> expected(1000);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(finished, expected);
  }
}

TEST(Pipeline, ThrowsTheEarliestItemsError) {
  const auto work = [](size_t item) {
    if (item == 3) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (item >= 3) FailInput("item {}", item);
  };
  EXPECT_EQ(ErrorOf(ErrorKind::kInput, [&] { ParallelFor(4, 100, work); }), "item 3");
}

TEST(Pipeline, PollingCanStopAnEndlessStream) {
  const Pipeline endless{.fetch = [](size_t) { return true; },
                         .work = [](size_t, size_t, size_t) {},
                         .poll = [] { throw Error(ErrorKind::kInterrupted, "stop"); }};
  EXPECT_EQ(ErrorOf(ErrorKind::kInterrupted, [&] { endless.Run(3); }), "stop");
}

TEST(Executor, DoesEachItemOfEveryTaskOnceAlsoAfterAFailure) {
  const Executor executor{.threads = 4};
  for (size_t task = 0; task < 500; ++task) {
    std::vector<int> calls(task % 7);
    executor.ForEach(calls.size(), [&](size_t i) { ++calls[i]; });
    ASSERT_EQ(calls, std::vector<int>(calls.size(), 1));
    const auto fail = [](size_t i) { FailInput("item {}", i); };
    ASSERT_EQ(ErrorOf(ErrorKind::kInput, [&] { executor.ForEach(3, fail); }), "item 0");
  }
}

}  // namespace
}  // namespace twofold

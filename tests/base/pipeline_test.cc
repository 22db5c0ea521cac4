#include "base/pipeline.h"

#include <numeric>
#include <thread>
#include <vector>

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

}  // namespace
}  // namespace twofold

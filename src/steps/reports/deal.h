#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "files/spool.h"
#include "privacy/random/random.h"

namespace twofold {

/// Puts records in a uniform order, in bounded memory, by Rao and Sandelius's shuffle: deal them to
/// piles at random, shuffle each pile in the same way, and join the piles. What the records hold
/// has no bearing on the draws. A key repeats the order of its reports, so the draws may not
/// change.
class Deal {
 public:
  void Add(std::string_view record, RandomStream& random);

  /// Appends the next few records of the order to `out`, and returns their number. That is 0 at the
  /// end.
  size_t Draw(RandomStream& random, Buffer& out);

 private:
  static constexpr size_t kPiles = 256;
  /// A pile keeps its latest records in memory and the rest in the spool, each after its size.
  struct Pile {
    size_t rows = 0;
    std::vector<Spool::Extent> spilled;
    Buffer latest;
  };

  void DealAgain(const Pile& pile, RandomStream& random);
  void ShuffleDirectly(const Pile& pile, RandomStream& random, Buffer& out);

  std::vector<Pile> piles_{kPiles};
  std::optional<Spool> spool_;
  /// The first pile that is not drawn yet, and the deal of the one before it if that was large.
  size_t next_ = 0;
  std::unique_ptr<Deal> again_;
  bool dealt_again_ = false;
  Buffer piece_;
  Buffer bytes_;
  std::vector<std::string_view> records_;
};

}  // namespace twofold

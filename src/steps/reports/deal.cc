#include "steps/reports/deal.h"

#include <cstring>
#include <utility>

namespace twofold {
namespace {

/// A pile of at most this many records is shuffled directly.
constexpr size_t kDirectRows = 256;
constexpr size_t kSpillBytes = size_t{32} << 10;

template <typename Visit>
void ForEachRecord(const Buffer& bytes, const Visit& visit) {
  for (const char* cursor = bytes.data(); cursor < bytes.data() + bytes.size();) {
    uint32_t size = 0;
    std::memcpy(&size, cursor, sizeof size);
    visit(std::string_view(cursor + sizeof size, size));
    cursor += sizeof size + size;
  }
}

}  // namespace

void Deal::Add(std::string_view record, RandomStream& random) {
  static_assert(kPiles == 256, "one random byte chooses the pile");
  Pile& pile = piles_[random.Next<uint8_t>()];
  ++pile.rows;
  const auto size = static_cast<uint32_t>(record.size());
  char* out = pile.latest.Extend(sizeof size + size);
  std::memcpy(out, &size, sizeof size);
  std::memcpy(out + sizeof size, record.data(), size);
  // The processor cannot follow so many piles by itself.
  __builtin_prefetch(out + size + kPadding - 1, /*rw=*/1);
  if (pile.latest.size() < kSpillBytes) return;
  if (!spool_) spool_.emplace();
  pile.spilled.push_back(spool_->Write(pile.latest.view()));
  if (pile.latest.size() > 2 * kSpillBytes) pile.latest = Buffer();
  pile.latest.Clear();
}

size_t Deal::Draw(RandomStream& random, Buffer& out) {
  while (dealt_again_ || next_ < kPiles) {
    if (dealt_again_) {
      if (const size_t rows = again_->Draw(random, out)) return rows;
      dealt_again_ = false;
      continue;
    }
    Pile& pile = piles_[next_++];
    const size_t rows = std::exchange(pile.rows, 0);
    dealt_again_ = rows > kDirectRows;
    if (dealt_again_) {
      DealAgain(pile, random);
    } else {
      ShuffleDirectly(pile, random, out);
    }
    pile.spilled.clear();
    pile.latest.Clear();
    if (rows > 0 && !dealt_again_) return rows;
  }
  return 0;
}

void Deal::DealAgain(const Pile& pile, RandomStream& random) {
  // One deal serves all the piles in turn, so that its buffers grow only once.
  if (!again_) again_ = std::make_unique<Deal>();
  again_->next_ = 0;
  again_->spool_.reset();
  const auto add = [&](std::string_view record) { again_->Add(record, random); };
  for (const Spool::Extent extent : pile.spilled) {
    spool_->Read(extent, piece_);
    ForEachRecord(piece_, add);
  }
  ForEachRecord(pile.latest, add);
}

void Deal::ShuffleDirectly(const Pile& pile, RandomStream& random, Buffer& out) {
  bytes_.Clear();
  for (const Spool::Extent extent : pile.spilled) {
    spool_->Read(extent, piece_);
    bytes_.Append(piece_.view());
  }
  bytes_.Append(pile.latest.view());
  records_.clear();
  ForEachRecord(bytes_, [&](std::string_view record) { records_.push_back(record); });
  random.Shuffle(std::span(records_));
  for (const std::string_view record : records_) out.Append(record);
}

}  // namespace twofold

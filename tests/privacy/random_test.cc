#include "privacy/random/random.h"

#include <algorithm>
#include <vector>

#include "support/checks.h"

namespace twofold {
namespace {

constexpr int kDraws = 2'000'000;

template <typename Draw>
double WorstGapFromUniform(size_t cells, Draw draw) {
  std::vector<double> shares(cells);
  for (int i = 0; i < kDraws; ++i) shares.at(draw()) += 1.0 / kDraws;
  double worst = 0;
  for (const double share : shares) worst = std::max(worst, std::abs(share - 1.0 / cells));
  return worst;
}

TEST(RandomStream, IsChaCha20) {
  // The first bytes of the key stream for an all-zero key and nonce (RFC 8439, A.1).
  RandomStream random{Key(Key::Bytes{})};
  EXPECT_EQ(random.Next<uint64_t>(), 0x903df1a0ade0b876U);
}

TEST(RandomStream, ShortFillsGiveEachByteOfTheStreamOnce) {
  std::vector<std::byte> whole(200 * 199 / 2);
  RandomStream(TestKey(1)).Fill(whole);
  std::vector<std::byte> pieces(whole.size());
  RandomStream random(TestKey(1));
  for (size_t size = 0, done = 0; size < 200; done += size++) {
    random.FillShort(std::span(pieces).subspan(done, size));
  }
  EXPECT_EQ(pieces, whole);
}

TEST(RandomStream, StreamsAndSubkeysDiffer) {
  const Key key = TestKey(1);
  const auto first = [](const Key& k, uint64_t s) { return RandomStream(k, s).Next<uint64_t>(); };
  EXPECT_EQ(first(key, 0), first(key, 0));
  EXPECT_NE(first(key, 0), first(key, 1));
  EXPECT_NE(first(key.Derive("a"), 0), first(key.Derive("b"), 0));
  EXPECT_NE(Key::Fresh().bytes(), Key::Fresh().bytes());
}

TEST(RandomStream, BelowIsUniform) {
  RandomStream random(TestKey(2));
  EXPECT_LT(WorstGapFromUniform(7, [&] { return random.Below(7); }), Tolerance(7, kDraws));
  // Without rejection, a bound of 3 · 2^62 would give multiples of three half of the draws.
  EXPECT_LT(WorstGapFromUniform(3, [&] { return random.Below(uint64_t{3} << 62) % 3; }),
            Tolerance(3, kDraws));
}

TEST(RandomStream, TheCheckCatchesModuloBias) {
  RandomStream random(TestKey(2));
  EXPECT_GT(WorstGapFromUniform(7, [&] { return random.Next<uint8_t>() % 32 % 7; }),
            Tolerance(7, kDraws));
}

TEST(RandomStream, ChanceUsesTheLowBitsOfItsThreshold) {
  const Key key = TestKey(3);
  RandomStream bits(key);
  const uint64_t high = bits.Next<uint16_t>();
  const uint64_t drawn = high << 37 | bits.Next<uint64_t>() >> 27;
  EXPECT_FALSE(RandomStream(key).Chance(drawn));
  EXPECT_TRUE(RandomStream(key).Chance(drawn + 1));
}

TEST(Hasher, FieldsCannotRunTogether) {
  EXPECT_NE(Hasher().Add("ab").Add("c").Finish().bytes(),
            Hasher().Add("a").Add("bc").Finish().bytes());
}

}  // namespace
}  // namespace twofold

#include "formats/csv/classify.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/csv/classify.cc"
#include <hwy/foreach_target.h>
// highway.h must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace twofold::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<int8_t, kWordBytes>;

template <typename Mask>
HWY_INLINE uint64_t BitsOf(Mask mask) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

template <typename Vector>
HWY_INLINE auto Is(Vector bytes, char wanted) {
  return hn::Eq(bytes, hn::Set(Bytes(), static_cast<int8_t>(wanted)));
}

void ClassifyWords(const char* text, size_t count, char delimiter, ByteClasses* words) {
  const Bytes tag;
  for (size_t w = 0; w < count; ++w) {
    ByteClasses word{};
    for (size_t i = 0; i < kWordBytes; i += hn::Lanes(tag)) {
      const auto* at = reinterpret_cast<const int8_t*>(text) + w * kWordBytes + i;
      const auto bytes = hn::LoadU(tag, at);
      const auto lone_cr = hn::AndNot(Is(hn::LoadU(tag, at + 1), '\n'), Is(bytes, '\r'));
      word.quotes |= BitsOf(Is(bytes, '"')) << i;
      word.delimiters |= BitsOf(Is(bytes, delimiter)) << i;
      word.line_ends |= BitsOf(hn::Or(Is(bytes, '\n'), lone_cr)) << i;
      word.unusual |= BitsOf(hn::Lt(bytes, hn::Set(tag, 1))) << i;
    }
    words[w] = word;
  }
}

bool FindSpecial(const char* text, size_t size, char delimiter) {
  const Bytes tag;
  for (size_t i = 0; i < size; i += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const int8_t*>(text) + i);
    const auto special = hn::Or(hn::Or(Is(bytes, '"'), Is(bytes, delimiter)),
                                hn::Or(Is(bytes, '\n'), Is(bytes, '\r')));
    if (!hn::AllFalse(tag, special)) return i + hn::FindFirstTrue(tag, special) < size;
  }
  return false;
}

}  // namespace twofold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace twofold {

HWY_EXPORT(ClassifyWords);
HWY_EXPORT(FindSpecial);

void Classify(const char* text, size_t size, char delimiter, ByteClasses* words) {
  const size_t count = (size + kWordBytes - 1) / kWordBytes;
  HWY_DYNAMIC_DISPATCH(ClassifyWords)(text, count, delimiter, words);
  if (size % kWordBytes == 0) return;
  const uint64_t present = (uint64_t{1} << size % kWordBytes) - 1;
  ByteClasses& last = words[count - 1];
  last = {last.quotes & present, last.delimiters & present, last.line_ends & present,
          last.unusual & present};
}

bool HasSpecialBytes(const char* text, size_t size, char delimiter) {
  return HWY_DYNAMIC_DISPATCH(FindSpecial)(text, size, delimiter);
}

}  // namespace twofold
#endif

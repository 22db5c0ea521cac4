#include "input/typed/arrow_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "formats/typed/spelling.h"

namespace twofold {
namespace {

using Kind = ArrowFormat::Kind;
using Layout = ArrowFormat::Layout;

template <typename T>
T Load(const void* buffer, int64_t slot) {
  T value;
  std::memcpy(&value, static_cast<const char*>(buffer) + slot * sizeof(T), sizeof(T));
  return value;
}

bool Bit(const void* buffer, int64_t slot) {
  return (Load<uint8_t>(buffer, slot / 8) >> (slot % 8) & 1) != 0;
}

bool IsNull(const ArrowArray& array, int64_t slot) {
  return array.null_count != 0 && array.buffers[0] != nullptr && !Bit(array.buffers[0], slot);
}

int64_t LoadSigned(const void* buffer, int64_t slot, int64_t width) {
  if (width == 4) return Load<int32_t>(buffer, slot);
  if (width == 8) return Load<int64_t>(buffer, slot);
  return width == 2 ? Load<int16_t>(buffer, slot) : Load<int8_t>(buffer, slot);
}

uint64_t LoadUnsigned(const void* buffer, int64_t slot, int64_t width) {
  return static_cast<uint64_t>(LoadSigned(buffer, slot, width)) & (UINT64_MAX >> (64 - 8 * width));
}

/// Where a value starts among the array's bytes, or a list among its elements. Not for views.
int64_t StartOf(const ArrowArray& array, int64_t slot, const ArrowFormat& format) {
  return format.layout == Layout::kFixed ? slot * format.width
                                         : LoadSigned(array.buffers[1], slot, format.width);
}

/// Calls `visit(i, entry)` for those of `count` cells, from `slot` on, that are not null.
template <typename Visit>
void ForEachEntry(const ArrowArray& array, int64_t slot, int64_t count, int64_t width,
                  Visit visit) {
  const auto with = [&]<typename Index>(Index) {
    const void* indices = array.buffers[1];
    const bool has_nulls = array.null_count != 0;
    for (int64_t i = 0; i < count; ++i) {
      if (has_nulls && IsNull(array, slot + i)) continue;
      visit(i, static_cast<int64_t>(Load<Index>(indices, slot + i)));
    }
  };
  if (width == 1) return with(uint8_t{});
  if (width == 2) return with(uint16_t{});
  return width == 4 ? with(uint32_t{}) : with(uint64_t{});
}

float LoadHalf(const void* buffer, int64_t slot) {
  const auto bits = Load<uint16_t>(buffer, slot);
  const int exponent = bits >> 10 & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >= 0x8000 ? -size : size;
}

std::string_view LoadBytes(const ArrowArray& array, int64_t slot, const ArrowFormat& format) {
  const auto* values = static_cast<const char*>(array.buffers[1]);
  if (format.layout == Layout::kOffsets) {
    const int64_t begin = LoadSigned(values, slot, format.width);
    const int64_t end = LoadSigned(values, slot + 1, format.width);
    return {static_cast<const char*>(array.buffers[2]) + begin, static_cast<size_t>(end - begin)};
  }
  const char* value = values + slot * format.width;
  if (format.layout == Layout::kFixed) return {value, static_cast<size_t>(format.width)};
  // A view holds a length, then up to 12 bytes, or else a prefix, a buffer and an offset.
  const size_t size = Load<int32_t>(value, 0);
  if (size <= 12) return {value + 4, size};
  const auto* data = static_cast<const char*>(array.buffers[2 + Load<int32_t>(value, 2)]);
  return {data + Load<int32_t>(value, 3), size};
}

/// A little-endian integer of up to 256 bits, with `scale` of its digits after the point.
void SpellDecimal(std::string_view bytes, int64_t scale, std::string& out) {
  std::array<uint32_t, 8> words{};
  const size_t count = std::min(bytes.size() / 4, words.size());
  std::memcpy(words.data(), bytes.data(), 4 * count);
  if (words[count - 1] >> 31 != 0) {
    out += '-';
    bool carry = true;
    for (size_t i = 0; i < count; ++i) {
      words[i] = ~words[i] + (carry ? 1 : 0);
      carry = carry && words[i] == 0;
    }
  }
  std::string reversed(std::max<int64_t>(-scale, 0), '0');
  for (int64_t digit = 0; digit <= std::max<int64_t>(scale, 0) || words != decltype(words){};) {
    uint64_t rest = 0;
    for (size_t i = count; i-- > 0;) {
      rest = rest << 32 | words[i];
      words[i] = static_cast<uint32_t>(rest / 10);
      rest %= 10;
    }
    reversed += static_cast<char>('0' + rest);
    if (++digit == scale) reversed += '.';
  }
  out.append(reversed.rbegin(), reversed.rend());
}

void SpellTemporal(int64_t ticks, const ArrowFormat& format, std::string& out) {
  if (format.scale == 0) return SpellInstant({ticks * kSecondsPerDay}, out);
  if (format.zone != nullptr)
    return SpellInZone(Instant::FromTicks(ticks, format.scale), *format.zone, out);
  if (format.kind == Kind::kDate || format.kind == Kind::kTimestamp) {
    return SpellInstant(Instant::FromTicks(ticks, format.scale), out);
  }
  if (ticks < 0) out += '-';
  SpellTime(Instant::FromTicks(std::abs(std::max(ticks, -INT64_MAX)), format.scale), out);
}

CellBlock::Span Append(std::string_view cell, Buffer& bytes) {
  const auto offset = static_cast<uint32_t>(bytes.size());
  bytes.Append(cell);
  return {offset, static_cast<uint32_t>(cell.size())};
}

/// Copies text that lies end to end in one move.
template <typename Offset>
void CopyRun(const ArrowArray& array, int64_t slot, int64_t count, ArrowCells::Target target) {
  const void* offsets = array.buffers[1];
  const auto start = Load<Offset>(offsets, slot);
  const auto size = static_cast<size_t>(Load<Offset>(offsets, slot + count) - start);
  const uint32_t shift =
      Append({static_cast<const char*>(array.buffers[2]) + start, size}, target.bytes).offset -
      static_cast<uint32_t>(start);
  for (int64_t i = 0; i < count; ++i) {
    const auto begin = static_cast<uint32_t>(Load<Offset>(offsets, slot + i));
    const auto end = static_cast<uint32_t>(Load<Offset>(offsets, slot + i + 1));
    target.spans[i * target.stride] = {begin + shift, end - begin};
  }
  for (int64_t i = 0; array.null_count != 0 && i < count; ++i) {
    if (IsNull(array, slot + i)) target.spans[i * target.stride].size = 0;
  }
}

}  // namespace

std::optional<ArrowCells> ArrowCells::For(const ArrowSchema& schema) {
  const auto format = ArrowFormat::Parse(schema.format);
  if (!format) return std::nullopt;
  ArrowCells cells;
  cells.format_ = *format;
  cells.name_ = schema.name == nullptr ? "" : schema.name;
  cells.dictionary_ = schema.dictionary != nullptr;
  for (int64_t i = 0; i < (cells.dictionary_ ? 1 : schema.n_children); ++i) {
    auto child = For(cells.dictionary_ ? *schema.dictionary : *schema.children[i]);
    if (!child) return std::nullopt;
    cells.children_.push_back(std::move(*child));
  }
  return cells;
}

size_t ArrowCells::Bytes(const ArrowArray& array, int64_t first, int64_t count) const {
  const int64_t slot = array.offset + first;
  size_t bytes = 0;
  if (dictionary_) {
    const auto of = [&](int64_t entry) { return children_[0].Bytes(*array.dictionary, entry, 1); };
    std::vector<size_t> known(array.dictionary->length < count ? array.dictionary->length : 0);
    for (size_t entry = 0; entry < known.size(); ++entry) known[entry] = of(entry);
    ForEachEntry(array, slot, count, format_.width, [&](int64_t, int64_t entry) {
      bytes += known.empty() ? of(entry) : known[entry];
    });
    return bytes;
  }
  // A nested value also has a separator, and a field its name.
  if (format_.kind == Kind::kStruct) {
    for (size_t i = 0; i < children_.size(); ++i) {
      bytes += children_[i].Bytes(*array.children[i], slot, count) +
               count * (children_[i].name_.size() + 4);
    }
    return bytes;
  }
  if (format_.layout == Layout::kView) {
    for (int64_t i = slot; i < slot + count; ++i) {
      if (!IsNull(array, i)) bytes += LoadBytes(array, i, format_).size();
    }
    return bytes;
  }
  const int64_t start = StartOf(array, slot, format_);
  const int64_t length = StartOf(array, slot + count, format_) - start;
  if (format_.kind != Kind::kList) return length;
  return length == 0 ? 0 : children_[0].Bytes(*array.children[0], start, length) + 2 * length;
}

std::vector<std::string> ArrowCells::Entries(const ArrowArray& array) const {
  std::vector<std::string> entries;
  entries.reserve(array.dictionary->length);
  std::string scratch;
  for (int64_t entry = 0; entry < array.dictionary->length; ++entry) {
    entries.emplace_back(children_[0].At(*array.dictionary, entry, scratch));
  }
  return entries;
}

void ArrowCells::Copy(const ArrowArray& array, int64_t first, int64_t count, Target target) const {
  if (format_.kind == Kind::kText && format_.layout == Layout::kOffsets) {
    const auto copy = format_.width == 4 ? CopyRun<int32_t> : CopyRun<int64_t>;
    return copy(array, array.offset + first, count, target);
  }
  if (dictionary_ && array.dictionary->length < count) {
    return CopyEntries(array, first, count, target);
  }
  std::string scratch;
  for (int64_t i = 0; i < count; ++i) {
    target.spans[i * target.stride] = Append(At(array, first + i, scratch), target.bytes);
  }
}

void ArrowCells::CopyEntries(const ArrowArray& array, int64_t first, int64_t count,
                             Target target) const {
  std::vector<std::optional<CellBlock::Span>> spelled(array.dictionary->length);
  std::string scratch;
  for (int64_t i = 0; array.null_count != 0 && i < count; ++i) target.spans[i * target.stride] = {};
  ForEachEntry(array, array.offset + first, count, format_.width, [&](int64_t i, int64_t entry) {
    std::optional<CellBlock::Span>& known = spelled[entry];
    if (!known) known = Append(children_[0].At(*array.dictionary, entry, scratch), target.bytes);
    target.spans[i * target.stride] = *known;
  });
}

std::string_view ArrowCells::At(const ArrowArray& array, int64_t index,
                                std::string& scratch) const {
  if (format_.kind == Kind::kNull) return {};
  const int64_t slot = array.offset + index;
  if (IsNull(array, slot)) return {};
  if (format_.kind == Kind::kText) return LoadBytes(array, slot, format_);
  const void* values = array.n_buffers > 1 ? array.buffers[1] : nullptr;
  const int64_t width = format_.width;
  if (dictionary_) {
    const auto entry = static_cast<int64_t>(LoadUnsigned(values, slot, width));
    return children_[0].At(*array.dictionary, entry, scratch);
  }
  scratch.clear();
  switch (format_.kind) {
    case Kind::kBoolean:
      return Bit(values, slot) ? "true" : "false";
    case Kind::kSigned:
      SpellInteger(LoadSigned(values, slot, width), scratch);
      break;
    case Kind::kUnsigned:
      scratch = fmt::format_int(LoadUnsigned(values, slot, width)).c_str();
      break;
    case Kind::kFloat:
      if (width == 8) {
        SpellReal(Load<double>(values, slot), scratch);
      } else {
        SpellReal(width == 4 ? Load<float>(values, slot) : LoadHalf(values, slot), scratch);
      }
      break;
    case Kind::kDecimal:
      SpellDecimal(LoadBytes(array, slot, format_), format_.scale, scratch);
      break;
    case Kind::kBinary:
      SpellBytes(LoadBytes(array, slot, format_), scratch);
      break;
    case Kind::kList:
    case Kind::kStruct:
      SpellNested(array, slot, scratch);
      break;
    default:
      SpellTemporal(LoadSigned(values, slot, width), format_, scratch);
  }
  return scratch;
}

void ArrowCells::SpellNested(const ArrowArray& array, int64_t slot, std::string& out) const {
  std::string scratch;
  if (format_.kind == Kind::kStruct) {
    out += '{';
    for (size_t i = 0; i < children_.size(); ++i) {
      out.append(i == 0 ? "" : ", ").append(children_[i].name_).append(": ");
      out += children_[i].At(*array.children[i], slot, scratch);
    }
    out += '}';
    return;
  }
  const auto start = [&](int64_t i) { return StartOf(array, i, format_); };
  out += '[';
  for (int64_t i = start(slot); i < start(slot + 1); ++i) {
    if (i > start(slot)) out += ", ";
    out += children_[0].At(*array.children[0], i, scratch);
  }
  out += ']';
}

}  // namespace twofold

#include "output/tables/arrow_builder.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/fail.h"
#include "formats/typed/spelling.h"

namespace twofold {
namespace {

using Kind = ArrowFormat::Kind;
__extension__ using Wide = __int128;

bool IsVariable(const ArrowFormat& format) {
  return format.kind == Kind::kText || format.kind == Kind::kBinary;
}

/// The digits of `cell` as one integer, if exactly `scale` of them follow the point.
std::optional<Wide> ReadScaled(std::string_view cell, int64_t scale) {
  const bool negative = cell.starts_with('-');
  if (negative) cell.remove_prefix(1);
  const auto point = static_cast<int64_t>(cell.size()) - scale - 1;
  if (cell.empty() || (scale > 0 && (point < 0 || cell[point] != '.'))) return std::nullopt;
  Wide value = 0;
  for (int64_t i = 0; i < static_cast<int64_t>(cell.size()); ++i) {
    if (scale > 0 && i == point) continue;
    if (cell[i] < '0' || cell[i] > '9' || value >> 123 != 0) return std::nullopt;
    value = value * 10 + (cell[i] - '0');
  }
  return negative ? -value : value;
}

/// The inverse of SpellTime, with a sign.
std::optional<Wide> ReadDuration(std::string_view cell, int64_t per_second) {
  const bool negative = cell.starts_with('-');
  if (negative) cell.remove_prefix(1);
  const std::optional<Instant> time = ReadTime(cell);
  if (!time) return std::nullopt;
  const Wide ticks =
      Wide{time->seconds} * per_second + time->nanos / (kNanosPerSecond / per_second);
  return negative ? -ticks : ticks;
}

/// The integer that stores `cell`, for every format that stores one.
std::optional<Wide> ReadStored(std::string_view cell, const ArrowFormat& format) {
  if (format.kind == Kind::kTime || format.kind == Kind::kDuration) {
    return ReadDuration(cell, format.scale);
  }
  if (format.kind != Kind::kDate && format.kind != Kind::kTimestamp) {
    return ReadScaled(cell, format.scale);
  }
  const auto instant = format.zone != nullptr ? ReadInZone(cell, *format.zone) : ReadInstant(cell);
  if (!instant) return std::nullopt;
  if (format.scale == 0) return instant->days();
  return Wide{instant->seconds} * format.scale + instant->nanos / (kNanosPerSecond / format.scale);
}

bool Fits(Wide value, const ArrowFormat& format) {
  if (format.kind == Kind::kUnsigned) return value >> (8 * format.width) == 0;
  const Wide sign = value >> (8 * format.width - 1);
  return sign == 0 || sign == -1;
}

void CheckSize(size_t bytes) {
  if (bytes > INT32_MAX) FailInput("a block of rows is larger than 2 GB.");
}

}  // namespace

bool ArrowBuilder::Builds(const ArrowFormat& format) {
  if (IsVariable(format))
    return format.layout == ArrowFormat::Layout::kOffsets && format.width == 4;
  if (format.kind == Kind::kFloat) return format.width >= 4;
  if (format.kind == Kind::kDecimal) return format.width <= 16 && format.scale >= 0;
  return format.kind != Kind::kNull && format.kind != Kind::kList && format.kind != Kind::kStruct;
}

bool ArrowBuilder::Add(std::string_view cell) {
  if (cell.empty()) {
    AddNull();
  } else if (format_.kind == Kind::kText) {
    AddVariable(cell);
  } else if (format_.kind == Kind::kBinary) {
    const auto bytes = ReadBytes(cell);
    if (!bytes) return false;
    AddVariable(*bytes);
  } else if (format_.kind == Kind::kBoolean) {
    const auto value = ReadBoolean(cell);
    if (!value) return false;
    AddBoolean(*value);
  } else if (format_.kind == Kind::kFloat && format_.width == 4) {
    float value = 0;
    const char* end = cell.data() + cell.size();
    if (std::from_chars(cell.data(), cell.data() + cell.size(), value).ptr != end) return false;
    AddFixed(&value);
  } else if (format_.kind == Kind::kFloat) {
    const auto value = ReadReal(cell);
    if (!value) return false;
    AddFixed(&*value);
  } else {
    const auto value = ReadStored(cell, format_);
    if (!value || !Fits(*value, format_)) return false;
    AddFixed(&*value);
  }
  return true;
}

void ArrowBuilder::AddNull() {
  if (IsVariable(format_)) {
    offsets_.push_back(offsets_.back());
  } else if (format_.kind == Kind::kBoolean) {
    PushBit(false);
  } else {
    values_.resize(values_.size() + format_.width);
  }
  EndValue();
  MarkNull(length_ - 1);
}

void ArrowBuilder::AddFrom(const ArrowBuilder& other, int64_t index) {
  if (format_.kind == Kind::kBoolean) {
    AddBoolean((other.values_[index / 8] >> (index % 8) & 1) != 0);
  } else {
    AddFixed(other.values_.data() + index * format_.width);
  }
}

void ArrowBuilder::SetText(const TextColumn& cells) {
  const std::string_view bytes = cells.bytes().view();
  CheckSize(bytes.size());
  values_.assign(bytes.begin(), bytes.end());
  offsets_.assign(cells.ends().begin(), cells.ends().end());
  length_ = static_cast<int64_t>(cells.size());
  for (int64_t i = 0; i < length_; ++i) {
    if (offsets_[i] == offsets_[i + 1]) MarkNull(i);
  }
}

void ArrowBuilder::SetIndices(std::span<const Code> codes, int64_t entries) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(codes.data());
  values_.assign(bytes, bytes + codes.size_bytes());
  length_ = static_cast<int64_t>(codes.size());
  for (int64_t i = 0; i < length_; ++i) {
    if (codes[i] < entries) continue;
    std::fill_n(&values_[i * sizeof(Code)], sizeof(Code), 0);
    MarkNull(i);
  }
}

std::vector<const void*> ArrowBuilder::buffers() const {
  // Consumers refuse a null buffer even when it is empty.
  alignas(64) static constexpr std::array<char, 64> kEmpty{};
  const void* validity = nulls_ == 0 ? nullptr : validity_.data();
  const void* values = values_.empty() ? static_cast<const void*>(kEmpty.data()) : values_.data();
  if (IsVariable(format_)) return {validity, offsets_.data(), values};
  return {validity, values};
}

void ArrowBuilder::AddFixed(const void* value) {
  // Little-endian, so a narrower integer is the start of a wider one.
  const auto* bytes = static_cast<const uint8_t*>(value);
  values_.insert(values_.end(), bytes, bytes + format_.width);
  EndValue();
}

void ArrowBuilder::AddBoolean(bool value) {
  PushBit(value);
  EndValue();
}

void ArrowBuilder::AddVariable(std::string_view bytes) {
  CheckSize(values_.size() + bytes.size());
  values_.insert(values_.end(), bytes.begin(), bytes.end());
  offsets_.push_back(static_cast<int32_t>(values_.size()));
  EndValue();
}

void ArrowBuilder::PushBit(bool value) {
  if (length_ % 8 == 0) values_.push_back(0);
  if (value) values_.back() |= 1 << (length_ % 8);
}

void ArrowBuilder::EndValue() {
  if (nulls_ > 0 && length_ % 8 == 0) validity_.push_back(UINT8_MAX);
  ++length_;
}

void ArrowBuilder::MarkNull(int64_t index) {
  if (nulls_++ == 0) validity_.assign((length_ + 7) / 8, UINT8_MAX);
  validity_[index / 8] &= ~(1 << index % 8);
}

}  // namespace twofold

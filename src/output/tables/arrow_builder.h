#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/codes.h"
#include "base/text_column.h"
#include "formats/typed/arrow_format.h"

namespace twofold {

/// The buffers of one flat Arrow array, built a cell at a time.
class ArrowBuilder {
 public:
  explicit ArrowBuilder(ArrowFormat format) : format_(format) {}

  /// Whether cells can be turned back into values of this format.
  [[nodiscard]] static bool Builds(const ArrowFormat& format);

  /// An empty cell is a null. Returns false, adding nothing, for a cell that is not of the type.
  [[nodiscard]] bool Add(std::string_view cell);
  void AddNull();
  /// Copies a value of `other`, which has the same format and is not text.
  void AddFrom(const ArrowBuilder& other, int64_t index);

  // These fill an empty builder at once.
  void SetText(const TextColumn& cells);
  /// For 16-bit indices into a dictionary of `entries` values. A code beyond them is a null.
  void SetIndices(std::span<const Code> codes, int64_t entries);

  [[nodiscard]] bool holds_text() const { return format_.kind == ArrowFormat::Kind::kText; }
  [[nodiscard]] int64_t length() const { return length_; }
  [[nodiscard]] int64_t nulls() const { return nulls_; }
  /// In the order that the C data interface wants them.
  [[nodiscard]] std::vector<const void*> buffers() const;

 private:
  void AddFixed(const void* value);
  void AddBoolean(bool value);
  void AddVariable(std::string_view bytes);
  void PushBit(bool value);
  void EndValue();
  /// Makes the value at `index` a null, after its place among the values is filled.
  void MarkNull(int64_t index);

  ArrowFormat format_;
  int64_t length_ = 0;
  int64_t nulls_ = 0;
  /// Empty until there is a null. Bits past the last value are set.
  std::vector<uint8_t> validity_;
  std::vector<uint8_t> values_;
  std::vector<int32_t> offsets_{0};
};

}  // namespace twofold

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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
  void AddInteger(int64_t value);
  /// Copies a value of `other`, which has the same format and is not text.
  void AddFrom(const ArrowBuilder& other, int64_t index);

  [[nodiscard]] int64_t length() const { return length_; }
  [[nodiscard]] int64_t nulls() const { return nulls_; }
  /// In the order that the C data interface wants them.
  [[nodiscard]] std::vector<const void*> buffers() const;

 private:
  void AddFixed(const void* value);
  void AddBoolean(bool value);
  void AddVariable(std::string_view bytes);
  void PushBit(std::vector<uint8_t>& bits, bool value) const;
  void EndValue(bool valid);

  ArrowFormat format_;
  int64_t length_ = 0;
  int64_t nulls_ = 0;
  std::vector<uint8_t> validity_;
  std::vector<uint8_t> values_;
  std::vector<int32_t> offsets_{0};
};

}  // namespace twofold

#pragma once

#include <cstdint>
#include <utility>

// The Arrow C data and stream interfaces. The specification fixes these layouts and the guards, so
// that programs can exchange columns without sharing a library.

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};
#endif
}
// NOLINTEND(readability-identifier-naming)

namespace twofold {

/// Owns one of the three structures, which the interface lets one move by copying its bytes.
template <typename T>
class ArrowOwned {
 public:
  ArrowOwned() = default;
  /// Takes over `source` and marks it released.
  explicit ArrowOwned(T* source) : value_(std::exchange(*source, T{})) {}
  ArrowOwned(ArrowOwned&& other) noexcept : ArrowOwned(other.get()) {}
  ArrowOwned& operator=(ArrowOwned other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~ArrowOwned() {
    if (value_.release != nullptr) value_.release(&value_);
  }

  [[nodiscard]] T* get() { return &value_; }
  [[nodiscard]] const T& operator*() const { return value_; }
  [[nodiscard]] const T* operator->() const { return &value_; }
  explicit operator bool() const { return value_.release != nullptr; }
  void MoveTo(T* target) { *target = std::exchange(value_, T{}); }

 private:
  T value_{};
};

}  // namespace twofold

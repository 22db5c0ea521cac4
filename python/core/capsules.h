#pragma once

#include <nanobind/nanobind.h>

#include <memory>

#include "formats/typed/arrow_abi.h"

namespace twofold::python {

namespace nb = nanobind;

/// A capsule as Arrow's Python protocol has it, which releases `value` unless somebody takes it.
template <typename T>
nb::capsule Capsule(ArrowOwned<T> value, const char* name) {
  auto moved = std::make_unique<T>();
  value.MoveTo(moved.get());
  return nb::capsule(moved.release(), name, [](void* pointer) noexcept {
    const std::unique_ptr<T> memory(static_cast<T*>(pointer));
    const ArrowOwned<T> unclaimed(memory.get());
  });
}

inline ArrowArrayStream* StreamIn(nb::handle capsule) {
  return static_cast<ArrowArrayStream*>(nb::cast<nb::capsule>(capsule).data("arrow_array_stream"));
}

/// Called while an exception of Python's is caught. The run that this thread began raises it again
/// once the library has removed its staged files. On any other thread it is dropped.
void HoldException();

/// Python has a copy of Arrow already, and must not load a second one. So Parquet files are read
/// and written by these two, which `twofold._arrow` describes.
void UseForParquet(nb::object read, nb::object writer);

}  // namespace twofold::python

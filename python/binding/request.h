#pragma once

#include <nanobind/nanobind.h>

#include "verbs/request.h"

namespace twofold::python {

namespace nb = nanobind;

/// It refers to the bytes and tables in `keywords`, which must outlive it. A value of the wrong
/// type is a usage error.
[[nodiscard]] Request RequestOf(const Verb& verb, const nb::dict& keywords);

}  // namespace twofold::python

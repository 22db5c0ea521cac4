#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "verbs/request.h"

namespace twofold::python {

namespace nb = nanobind;

/// The keyword of an option.
[[nodiscard]] std::string KeywordOf(std::string_view option);

/// An option as messages name it: `max_rows`, `force=True` or `header=False`, in backquotes.
[[nodiscard]] std::string SpellKeyword(std::string_view option);

/// It refers to the bytes and tables in `keywords`, which must outlive it. A value of the wrong
/// type is a usage error.
[[nodiscard]] Request RequestOf(const Verb& verb, const nb::dict& keywords);

}  // namespace twofold::python

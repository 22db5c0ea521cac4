#pragma once

#include <nanobind/nanobind.h>

#include "verbs/frame.h"
#include "verbs/request.h"

// Tables cross between Python and C++ as Arrow capsules.

namespace twofold::python {

namespace nb = nanobind;

/// A pyarrow Table, which must outlive the result. Opening that takes the interpreter lock.
[[nodiscard]] ArrowTable TableOf(nb::handle table);

/// The cells of a pyarrow Table's first column, as every reader of Arrow spells them.
[[nodiscard]] nb::list SpellCells(nb::handle table);

/// A pyarrow Table and the names of its unprotected columns.
[[nodiscard]] nb::object ToPyarrow(Frame frame);

/// Makes Parquet files go through pyarrow, so that a second copy of Arrow is never loaded.
void UsePyarrowForParquet();

}  // namespace twofold::python

#pragma once

#include "steps/reports/sealed.h"

namespace twofold {

/// Puts the sealed people in a secret uniform order, unless they are in one or have nothing that
/// tells them apart. Every later step may then tie a row to those around it, since no trace of the
/// input's order is left. Memory does not grow with the people.
void ShufflePeople(Sealed& sealed, size_t threads, Monitor& monitor);

}  // namespace twofold

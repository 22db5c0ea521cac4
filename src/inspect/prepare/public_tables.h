#pragma once

#include "input/linked/linked_tables.h"
#include "schema/linked/linked_schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// Gives each column that references a public table that table's keys as its values. Refuses a
/// public table that points to a private one, since copying it would publish original keys.
void ReadPublicKeys(const LinkedInput& input, LinkedSchema& schema);

/// The name and keys of a public table, with the references to other public tables that `input`
/// declares.
[[nodiscard]] DatabaseTable KeysOfPublic(const LinkedSchema& schema, size_t index,
                                         const LinkedInput& input);

}  // namespace twofold

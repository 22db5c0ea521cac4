#pragma once

#include <string>

#include "input/reader.h"
#include "schema/schema.h"
#include "twofold/monitor.h"

namespace twofold {

/// The [unit] of a draft as TOML, for the table that `drafted` describes. What the rows suggest
/// beyond `unit` is in comments, and so is all of it unless somebody has `named` the id.
[[nodiscard]] std::string DraftUnit(const TableSource& source, const Schema& drafted,
                                    const Unit& unit, bool named, size_t min_count,
                                    Monitor& monitor);

}  // namespace twofold

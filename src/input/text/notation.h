#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/table_info.h"
#include "input/text/header.h"
#include "schema/scalar.h"

namespace twofold {

/// Sets `table.notation` to how the text cells of `rows` spell numbers and dates, where `options`
/// does not say. `likely_decimal` is the mark for a sample in which every number can be read both
/// ways, such as 1,234. What is unusual is added to `table.detected` and to `findings`.
///
/// Under a declared schema only kept cells decide for the whole table. An order that protected
/// dates show needs two people, and it is an input error if it is needed and has only one.
void DetectNotation(std::span<const SampleRow> rows, const Header& header,
                    const ReadOptions& options, const Schema* schema, char likely_decimal,
                    TableInfo& table, std::vector<Phrase>& findings);

}  // namespace twofold

#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/csv/dialect.h"
#include "twofold/message.h"

namespace twofold {

/// Refuses a cell at `column` of `width` whose lines are what two stray quotes make of whole rows.
/// Publishing it would publish those people as they are. `where` begins the message.
void RefuseSwallowedRows(std::string_view cell, size_t column, size_t width,
                         const CsvDialect& dialect, const Place& where);

}  // namespace twofold

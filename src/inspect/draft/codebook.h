#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "boundary/discovery/census.h"
#include "formats/table_info.h"
#include "schema/schema.h"

// What a draft takes from the codebook of a file of Stata, SPSS or SAS.

namespace twofold {

/// Tells the cells that are labels or missing codes, and so no measurements. Null if there are
/// none.
[[nodiscard]] std::function<bool(std::string_view cell)> CodeTest(const ColumnInfo& declared);

/// Gives a drafted column its codes and labels, and puts its values in the order of their codes. It
/// adds the labels that nobody has. Those that a few people have stay out, as any rare value does,
/// because a program may have made the codebook from the data. `missing` is the schema's.
void FollowCodebook(const ColumnInfo& declared, const ColumnCensus& census,
                    const std::vector<std::string>& missing, Column& column);

/// Puts the `values` of `column` in `order`. Those that it lacks come last.
void OrderValues(const std::vector<std::string>& order, Column& column);

}  // namespace twofold

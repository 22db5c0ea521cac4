#pragma once

#include "input/reader.h"
#include "steps/receipt/recipe.h"

namespace twofold {

/// What a release under `schema` is opened with, if it was written with `delimiter`.
[[nodiscard]] Schema ExpectedOfRelease(const Schema& schema, std::optional<char> delimiter);

/// A released table, read as an original of the schema that it is opened with. A release has a
/// header, names bins by their bands, escapes formulas, and spells only its kept cells as its
/// `recipe` says; this undoes all that. Its rows are public, and so is their order.
[[nodiscard]] TableSource AsOriginal(TableSource released, const Recipe& recipe);

}  // namespace twofold

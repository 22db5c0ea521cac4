#pragma once

#include "inspect/review/toml_editor.h"

namespace twofold {

/// Makes one change, and those that must go with it. The schema need not be valid before or after.
/// `edit` has a `path`, mostly of a column, and says under "edit" which of these it is:
///
///     set              gives any key a `value`, or removes it for null
///     treat            gives a column its `treatment`: "protect", "find", "keep" or "drop"
///     accept, reject   answer the draft's suggestion of this `kind`
///     adopt            takes the column or the unit from another `draft`
///     retype           drafts a column as this `type`, from its counted `cells`
///     edge             moves an edge `from` one place `to` another; either may be left out
///     add, remove      list a `value` or special code, or no longer do
///     list             adds a `value` that was seen in the data
///     move             moves a `value` `by` some places
///     merge            makes some `values` count as the one named `into`
///     other            says which `value` unlisted cells count as, or null for none
///     nullable         says by its `value` whether cells may be missing
///
/// Whatever takes something from the data, or brings a dropped column back, marks the schema as not
/// yet reviewed.
void ApplyEdit(const Json& edit, TomlEditor& schema);

}  // namespace twofold

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "verbs/options.h"

// Options as the keywords of a function.

namespace twofold {

/// "max_rows" for "max-rows".
[[nodiscard]] std::string KeywordOf(std::string_view option);

/// The options of a verb that have a keyword.
[[nodiscard]] std::vector<const OptionRow*> KeywordRows(const Verb& verb);

/// Any other name is a usage error.
[[nodiscard]] const Verb& VerbAsked(const std::string& name);

}  // namespace twofold

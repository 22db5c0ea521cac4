#pragma once

#include <string>
#include <string_view>

#include "verbs/options.h"

// Options as the keywords of a function, for Python and for the C entry point.

namespace twofold {

/// "max_rows" for "max-rows".
[[nodiscard]] std::string KeywordOf(std::string_view option);

/// Null if `verb` has no such keyword.
[[nodiscard]] const OptionRow* FindKeyword(const Verb& verb, std::string_view keyword);

/// An option as messages name it, in backquotes: `max_rows`, or with `on` and `off` as in Python,
/// `force=True` and `header=False`.
[[nodiscard]] std::string SpellKeyword(std::string_view option, std::string_view on,
                                       std::string_view off);

/// The usage error for a value of the wrong type. A switch is `truth`, such as "True or False".
[[noreturn]] void RefuseValue(const OptionRow& row, std::string_view truth);

/// Returns `text` if it can separate cells.
[[nodiscard]] std::string CheckedSeparator(const OptionRow& row, std::string text);

}  // namespace twofold

#pragma once

#include <string>
#include <string_view>

#include "verbs/options.h"

namespace twofold {

/// The readers of tables serve every verb, and do not know which one runs. This gives an error's
/// `message` without the sentences of its advice that name a way of reading which `verb` lacks, or
/// which it refuses for `linked` tables.
[[nodiscard]] std::string WithUsableAdvice(std::string_view message, const Verb& verb, bool linked);

}  // namespace twofold

#pragma once

#include <string>

#include "app/folder.h"

namespace twofold::app {

/// The options that the page gave, with every path checked. Any option is refused that the page has
/// no use for, and with it every one that names an output.
[[nodiscard]] Json CheckedOptions(const Json& options, const Folder& folder);

/// Refuses a verb that the page may not run as it likes. Those that it may spend nothing.
void RequireFreeVerb(const std::string& verb);

}  // namespace twofold::app

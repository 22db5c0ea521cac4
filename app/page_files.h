#pragma once

#include <string_view>

#include "http/server.h"

namespace twofold::app {

/// The file of app/page with this name, or null.
[[nodiscard]] const EmbeddedFile* FindPageFile(std::string_view name);

}  // namespace twofold::app

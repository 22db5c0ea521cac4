#pragma once

#include <optional>
#include <string_view>

#include "http/server.h"
#include "language/language.h"

namespace twofold {

/// The file of the survey page or of the browser client that a request for `path` gets, if any.
[[nodiscard]] std::optional<HttpResponse> PageFile(std::string_view path, const Language& language);

}  // namespace twofold

#pragma once

#include <string_view>

// The headers Content-Type and Accept, as RFC 9110 defines them in sections 8.3 and 12.5.1.

namespace twofold {

/// Whether `content_type` names `type`, in any letter case and with any parameters.
[[nodiscard]] bool HasMediaType(std::string_view content_type, std::string_view type);

/// Whether `accept` ranks `type` above `usual`. At equal quality, it must name `type` itself.
[[nodiscard]] bool Prefers(std::string_view accept, std::string_view type, std::string_view usual);

}  // namespace twofold

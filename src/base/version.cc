#include "twofold/version.h"

namespace twofold {

std::string_view Version() { return TWOFOLD_VERSION; }

}  // namespace twofold

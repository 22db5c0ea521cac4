#include "base/fail.h"

#include <cerrno>
#include <system_error>

namespace twofold {

void FailErrno(std::string_view action) {
  const std::error_code code(errno, std::generic_category());
  FailSystem("{}: {}.", action, code.message());
}

}  // namespace twofold

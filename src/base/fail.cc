#include "base/fail.h"

#include <cerrno>
#include <system_error>

namespace twofold {

void FailAs(ErrorKind kind, const Place& place, const Phrase& lines) {
  throw Error(kind, MessageAt(place, lines));
}

void FailErrno(std::string_view action) {
  const std::error_code code(errno, std::generic_category());
  FailSystem("{}: {}.", action, code.message());
}

}  // namespace twofold

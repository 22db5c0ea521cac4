#include "base/fail.h"

#include <cerrno>
#include <system_error>

namespace twofold {
namespace {

std::string (*spell_option)(std::string_view) = nullptr;

}  // namespace

std::string Option(std::string_view name) {
  return spell_option != nullptr ? spell_option(name) : fmt::format("--{}", name);
}

void SpellOptionsWith(std::string (*spell)(std::string_view)) { spell_option = spell; }

void FailErrno(std::string_view action) {
  const std::error_code code(errno, std::generic_category());
  FailSystem("{}: {}.", action, code.message());
}

}  // namespace twofold

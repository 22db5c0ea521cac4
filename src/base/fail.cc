#include "base/fail.h"

#include <atomic>
#include <cerrno>
#include <system_error>

namespace twofold {
namespace {

std::atomic<std::string (*)(std::string_view)> spell_option = nullptr;

}  // namespace

std::string Option(std::string_view name) {
  const auto spell = spell_option.load();
  return spell != nullptr ? spell(name) : fmt::format("--{}", name);
}

void SpellOptionsWith(std::string (*spell)(std::string_view)) { spell_option = spell; }

void FailErrno(std::string_view action) {
  const std::error_code code(errno, std::generic_category());
  FailSystem("{}: {}.", action, code.message());
}

}  // namespace twofold

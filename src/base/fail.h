#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

#include "twofold/error.h"

namespace twofold {

// A message says where, what, and what to do, and never shows a cell. A line break starts advice.

/// An option as the front end's user types it: Option("max-rows") is `--max-rows` unless
/// SpellOptionsWith says otherwise. A message names options this way, and never by a literal flag.
[[nodiscard]] std::string Option(std::string_view name);

/// For a package or the C entry point to call. It holds for all threads; null restores the flags.
void SpellOptionsWith(std::string (*spell)(std::string_view name));

template <typename... Args>
[[noreturn]] void FailInput(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorKind::kInput, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void FailUsage(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorKind::kUsage, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void FailSystem(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorKind::kSystem, fmt::format(format, std::forward<Args>(args)...));
}

/// A system failure that reads "`action`: " and the description of the current `errno`.
[[noreturn]] void FailErrno(std::string_view action);

}  // namespace twofold

#pragma once

#include <string_view>
#include <utility>

#include "base/message.h"
#include "twofold/error.h"

// Each kind of error, with and without a place. base/message.h says how to write the format.

namespace twofold {

[[noreturn]] void FailAs(ErrorKind kind, const Place& place, const Phrase& lines);

template <typename... Args>
[[noreturn]] void FailInput(const Place& place, PhraseFormat<Args...> format, Args&&... args) {
  FailAs(ErrorKind::kInput, place, Say(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void FailInput(PhraseFormat<Args...> format, Args&&... args) {
  FailAs(ErrorKind::kInput, {}, Say(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void FailUsage(const Place& place, PhraseFormat<Args...> format, Args&&... args) {
  FailAs(ErrorKind::kUsage, place, Say(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void FailUsage(PhraseFormat<Args...> format, Args&&... args) {
  FailAs(ErrorKind::kUsage, {}, Say(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void FailSystem(const Place& place, PhraseFormat<Args...> format, Args&&... args) {
  FailAs(ErrorKind::kSystem, place, Say(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void FailSystem(PhraseFormat<Args...> format, Args&&... args) {
  FailAs(ErrorKind::kSystem, {}, Say(format, std::forward<Args>(args)...));
}

/// A system failure that reads "`action`: " and the description of the current `errno`.
[[noreturn]] void FailErrno(std::string_view action);

}  // namespace twofold

#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "base/json_fwd.h"

namespace twofold {

/// Parses JSON of bounded depth. Errors name `source` and never quote the text.
[[nodiscard]] Json ParseJson(std::string_view text, const std::string& source);

/// Indented, with arrays of scalars on one line, and a final line break.
[[nodiscard]] std::string FormatJson(const Json& json);

/// The opening of a stored file: its format number and its kind ("plan", "tally", ...).
/// A file has the lowest format that can hold it, so that earlier versions open what they can.
[[nodiscard]] Json StartStored(std::string_view kind, int format = 1);

/// Checks that `json` is a stored file of this kind, in a format that this version reads.
void CheckStored(const Json& json, std::string_view kind, const std::string& source);

/// A whole number from 0 to `most`. Throws a JSON exception for any other value, where the
/// library's own conversion would wrap or truncate.
[[nodiscard]] uint64_t WholeNumber(const Json& json, uint64_t most);

/// Returns `read()`, turning a missing key or a wrong type into an input error.
template <typename Read>
auto ReadStored(const Json& json, std::string_view kind, const std::string& source, Read read) {
  CheckStored(json, kind, source);
  try {
    return read();
  } catch (const Json::exception&) {
    FailInput(In(source), "this {} is damaged: a field is missing or has a wrong value.", kind);
  }
}

}  // namespace twofold

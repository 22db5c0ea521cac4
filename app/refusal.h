#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace twofold::app {

/// Thrown to refuse a request. The page gets it as it gets the library's messages.
struct Refusal : std::runtime_error {
  enum class Status { kForbidden = 403, kUnknown = 404, kConflict = 409 };

  Refusal(Status answer, const std::string& cause, std::string advice = "")
      : std::runtime_error(cause), status(answer), remedy(std::move(advice)) {}

  Status status;
  std::string remedy;
  /// The option at fault, if the page has a field for it.
  std::string option;
};

}  // namespace twofold::app

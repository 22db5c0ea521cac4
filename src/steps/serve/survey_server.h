#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "language/language.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/keying.h"
#include "twofold/monitor.h"

namespace twofold {

struct SurveyOptions {
  std::filesystem::path reports;
  /// 0 takes a free one.
  size_t port = 0;
  /// Whether the page serves one person after another on the same device.
  bool kiosk = false;
  /// If it has an id, that is the header in which a proxy names who signed in. Each person then
  /// has one report, whose nonce is a hash of their name under the key.
  Keying sign_in;
  Language language;
};

/// Serves `plan` and the survey page on 127.0.0.1, and appends each valid report to a file, once.
/// Nothing else of a request is kept. `announce` is told the address.
/// Runs until `monitor` interrupts it, and returns how many reports it appended.
uint64_t ServeSurvey(const Plan& plan, const SurveyOptions& options,
                     const std::function<void(const std::string& address)>& announce,
                     Monitor& monitor);

}  // namespace twofold

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "privacy/mechanism/plan.h"
#include "twofold/monitor.h"

namespace twofold {

/// Serves `plan` and the survey page on 127.0.0.1, and appends each valid report to `reports`.
/// Nothing else of a request is kept. Port 0 takes a free one; `announce` is told the address.
/// Runs until `monitor` interrupts it, and returns how many reports it appended.
uint64_t ServeSurvey(const Plan& plan, const std::filesystem::path& reports, uint16_t port,
                     const std::function<void(const std::string& address)>& announce,
                     Monitor& monitor);

}  // namespace twofold

#pragma once

#include <functional>
#include <string_view>

#include "steps/reports/sealed.h"
#include "twofold/monitor.h"

namespace twofold {

/// Is given many whole lines at a time.
using WriteLines = std::function<void(std::string_view lines)>;

/// Writes the reports of one table as JSON Lines.
void PublishReports(const Sealed& sealed, size_t threads, const WriteLines& write,
                    Monitor& monitor);

}  // namespace twofold

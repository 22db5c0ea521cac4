#pragma once

#include <memory>
#include <optional>

#include "steps/collect/report_source.h"
#include "steps/tally/tally.h"

namespace twofold {

/// What a source turned out to hold: one of these.
struct OpenedSource {
  /// Report lines, decompressed, in UTF-8 and without a byte-order mark.
  std::unique_ptr<ByteSource> lines;
  std::optional<Tally> tally;
};

/// A source whose name has ".jsonl" is taken for lines whatever it holds, so that a sender cannot
/// pass off a tally as a report. Any other stored file is an input error.
[[nodiscard]] OpenedSource OpenSource(const ReportSource& source);

}  // namespace twofold

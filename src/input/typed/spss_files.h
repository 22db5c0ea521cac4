#pragma once

#include "input/typed/stat_parser.h"

// What the files of SPSS need beyond ReadStat.

namespace twofold {

/// Refuses a file in which ReadStat has not joined the segments of every long text. It finds those
/// by a hidden name, which some writers also give to a segment of another text, and would then cut
/// the text into columns of 255 bytes.
void CheckLongTexts(const StatDescription& file);

}  // namespace twofold

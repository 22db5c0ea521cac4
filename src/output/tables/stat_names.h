#pragma once

#include <readstat.h>

#include <string>
#include <utility>
#include <vector>

#include "formats/table_info.h"

namespace twofold {

/// Distinct names that Stata or SPSS accepts. A name that is allowed stays as it is; in the others,
/// underscores stand in for what is not.
[[nodiscard]] std::vector<std::string> VariableNames(const std::vector<std::string>& names,
                                                     Dialect dialect);

/// An SPSS file has a hidden name of eight bytes for each variable, and for each further segment of
/// a long text. ReadStat cuts those from the variables' names, so the segments of Q1 collide with
/// Q11, and readers then take the texts apart. It does so once, before it writes its first byte.
class ShortNames {
 public:
  /// Gives `variable` a name from which only unique ones are made.
  void StandIn(readstat_variable_t* variable);
  /// Gives the variables their own names back. Call it when ReadStat writes.
  void Restore();

 private:
  std::vector<std::pair<readstat_variable_t*, std::string>> names_;
};

}  // namespace twofold

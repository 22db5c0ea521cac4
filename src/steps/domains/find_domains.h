#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "steps/domains/counts.h"
#include "steps/domains/findings.h"
#include "twofold/message.h"

namespace twofold {

struct DomainOptions {
  /// No column counts more people than this.
  uint64_t people = 0;
  /// The schema's spellings of missing.
  std::vector<std::string> missing;
  /// Whether a usual spelling such as "NA" may become the schema's, where it has none.
  bool choose_missing = true;
  /// Nobody is born after this day.
  std::optional<int64_t> today;
};

/// What was found of one column.
struct Domain {
  /// It has a place for every cell, or else the role drop.
  Column column;
  /// What messages call it.
  Place where;
  /// Why it was dropped, to follow "because", and what to do about that.
  Phrase reason;
  /// Whether some people clearly have a value that is not listed.
  bool has_rare = false;
  /// Whether it was dropped because noise hid all that it holds.
  bool too_rare = false;
};

struct Domains {
  std::vector<Domain> columns;
  /// The schema's spellings of missing.
  std::vector<std::string> missing;
};

/// Finds the values or bins of columns, which `counts` knows by their places in `open`. It sees
/// nothing but the answers of `counts`, so what it returns is as private as those are.
[[nodiscard]] Domains FindDomains(ColumnCounts& counts, std::span<const OpenColumn> open,
                                  const DomainOptions& options);

/// Makes a column of what was found of it.
[[nodiscard]] Domain MakeDomain(Findings findings, const DomainOptions& options);

}  // namespace twofold

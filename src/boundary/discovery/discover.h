#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "boundary/discovery/picks.h"
#include "input/reader.h"
#include "privacy/mechanism/account.h"
#include "steps/domains/find_domains.h"
#include "twofold/monitor.h"

namespace twofold {

/// A table with columns whose values or bins are to be found.
struct OpenTable {
  /// It reads the table in the same way whatever schema it is given.
  TableSource source;
  Schema* schema = nullptr;
  /// The columns from this place on are in the schema only through its `rest`.
  size_t listed = 0;
};

struct DiscoveryOptions {
  /// That of the curator's whole release, of which a part is spent here.
  Budget budget;
  /// If set, the noise is derived from this key and from every cell.
  std::optional<Key> key;
  /// Set where people have several rows. It picks them with the key that it is given.
  std::function<Picks(const Key&)> pick;
  /// The columns that a flag names as ones to protect.
  std::vector<std::string> chosen;
  size_t threads = 1;
};

/// What discovery may spend on so many `open` columns, among all the `protected_columns`.
[[nodiscard]] Account DiscoveryAccount(const Budget& budget, size_t open, size_t protected_columns);

/// The privacy boundary before a curator's release. Gives each open column of the tables its values
/// or bins, or the role drop, from noisy counts alone, and enters the cost in their schemas.
/// Returns what was found, in the order of the tables and their columns.
std::vector<Domain> Discover(std::span<const OpenTable> tables, const DiscoveryOptions& options,
                             Monitor& monitor);

}  // namespace twofold

#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "input/reader.h"
#include "privacy/discovery/picks.h"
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
  /// The ρ of the curator's whole release, of which a part is spent here.
  long double rho = 0;
  /// The most probability with which a value that one person alone has may be named.
  double delta = 0;
  /// Its noise then follows from this key and from every cell.
  std::optional<Key> key;
  /// Set where people have several rows. It picks them with the key that it is given.
  std::function<Picks(const Key&)> pick;
  /// The columns that a flag names as ones to protect.
  std::vector<std::string> chosen;
  size_t threads = 1;
};

/// The privacy boundary before a curator's release. Gives each open column of the tables its values
/// or bins, or the role drop, from noisy counts alone, and enters the cost in their schemas.
/// Returns what was found, in the order of the tables and their columns.
std::vector<Domain> Discover(std::span<const OpenTable> tables, const DiscoveryOptions& options,
                             Monitor& monitor);

}  // namespace twofold

#pragma once

#include <string>
#include <vector>

namespace twofold {

struct ForeignKey {
  std::vector<std::string> columns;
  /// The table pointed to, and its columns in the same order.
  std::string parent;
  std::vector<std::string> parent_columns;
};

/// A table of a database: its name and keys.
struct DatabaseTable {
  std::string name;
  std::vector<std::string> primary_key;
  std::vector<ForeignKey> foreign_keys;
};

}  // namespace twofold

#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/database.h"
#include "input/reader.h"

namespace twofold {

/// The tables of a folder, a database or a dictionary of frames. Any may be opened twice.
struct LinkedInput {
  /// What messages call the whole.
  std::string source;
  std::map<std::string, TableSource> tables;
  /// The keys that a database declares. Without any, a draft finds links by names and values.
  std::vector<DatabaseTable> declared;

  [[nodiscard]] std::vector<std::string> names() const;
  /// The table that a schema calls `name`, or an input error.
  [[nodiscard]] const TableSource& at(const std::string& name) const;
};

/// The same tables, with those that can be opened only once read into memory.
[[nodiscard]] LinkedInput Repeatable(LinkedInput input);

}  // namespace twofold

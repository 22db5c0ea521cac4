#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "schema/schema.h"

namespace twofold {

/// Schema::Find for callers that look up many names, in a time that does not grow with the columns.
class ColumnIndex {
 public:
  explicit ColumnIndex(const Schema& schema) {
    places_.reserve(schema.columns.size());
    for (size_t c = 0; c < schema.columns.size(); ++c) places_.emplace(schema.columns[c].name, c);
  }

  [[nodiscard]] std::optional<size_t> Find(const std::string& name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace twofold

#pragma once

#include <string>
#include <vector>

#include "inspect/evaluate/linked_side.h"

namespace twofold {

/// The schema with which a release is read. It has a header, and is not saved as the original was.
[[nodiscard]] LinkedSchema AsReleased(LinkedSchema schema);

/// Linked tables before and after their release, in the columns that both have.
struct LinkedPair {
  /// The inputs must outlive this.
  LinkedPair(const LinkedSchema& given, const LinkedInput& original, const LinkedInput& released,
             Monitor& monitor);
  LinkedPair(const LinkedPair&) = delete;
  LinkedPair& operator=(const LinkedPair&) = delete;

  /// The full names of the columns of table `t` that are compared.
  [[nodiscard]] std::vector<std::string> CodedNames(size_t t) const;

  const LinkedSchema schema;
  /// How each side is read.
  const LinkedSchema original_schema;
  const LinkedSchema released_schema;
  const LinkedSide before;
  const LinkedSide after;
};

}  // namespace twofold

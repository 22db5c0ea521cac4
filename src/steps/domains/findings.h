#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/scalar.h"
#include "steps/domains/counts.h"
#include "steps/domains/find_bins.h"
#include "twofold/message.h"

namespace twofold {

/// A column whose values or bins are to be found.
struct OpenColumn {
  /// Its name, and its `type` and the like if the schema gives them.
  Column column;
  /// Whether the user named it as one to protect, so that its name is no reason to drop it.
  bool chosen = false;
  /// Whether the file stores it as dates, which are then binned however few they are.
  bool dated = false;
  /// Whether a codebook spells its cells, so that two spellings are two values and none is blank.
  bool labelled = false;
  /// Whether the table ranks its values, in an order that may not be copied.
  bool ranked = false;
  Notation notation;
  /// What messages call it.
  Place where;
};

/// What the answers so far tell of one column.
struct Findings {
  const OpenColumn* open = nullptr;
  std::vector<CommonValue> common;
  /// The people of each CellKind who have none of the `common` values.
  std::vector<Count> rare;
  /// Those of the missing cells that have a spelling which was found, and not declared.
  Count spelled_missing;
  /// Set if the column is to be binned.
  std::optional<Scale> scale;
  std::optional<Bins> bins;
  /// For a timestamp, the bins of the time of day.
  std::optional<Bins> clock;

  [[nodiscard]] Count& missing() { return rare[static_cast<size_t>(CellKind::kMissing)]; }
  /// The people of the `kinds` without a common value, as far as noise does not explain them.
  [[nodiscard]] Count Rare(std::initializer_list<CellKind> kinds) const;
  /// The same of every kind but missing.
  [[nodiscard]] Count Rare() const;
  /// The people of the `kinds`, with or without a common value.
  [[nodiscard]] double People(std::initializer_list<CellKind> kinds) const;
};

/// Sets `scale` if the column is one of numbers, dates or times that are not labels. It may ask
/// about decimals and the order of dates, with `kDetailShare` each, and returns what it spent.
double ChooseScale(ColumnCounts& counts, size_t column, Findings& findings);
inline constexpr double kDetailShare = 0.04;

}  // namespace twofold

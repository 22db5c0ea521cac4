#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "files/byte_source.h"
#include "input/csv/splitter.h"
#include "input/text/row_check.h"
#include "twofold/options.h"

namespace twofold {

/// What the top of a text file says about the rest.
struct CsvLayout {
  TableInfo table;
  RowShape shape;
  /// The line on which the rows begin.
  uint64_t first_line = 1;
  /// Whether a last row of totals can be told from a person.
  bool totals_stand_out = false;
  /// The rows that are never a footer.
  RowCheck people;
  /// What differs from plain CSV, each as a phrase.
  std::vector<Phrase> findings;
  /// What was decided about the header, each as a message.
  std::vector<std::pair<Place, Phrase>> notes;
};

/// Finds the dialect and the header, and leaves `text` at the first row. `schema` may be null.
[[nodiscard]] CsvLayout Sniff(Lookahead& text, const ReadOptions& options, const Schema* schema,
                              const std::string& name);

}  // namespace twofold

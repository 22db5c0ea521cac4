#pragma once

#include <vector>

#include "schema/linked/record.h"
#include "schema/linked/row_schema.h"
#include "schema/masks.h"
#include "steps/restore/grids.h"

namespace twofold {

/// What the rows of one child table are drawn from, apart from the fitted chains. The arguments
/// must outlive it.
struct TableLayout {
  /// `modelled` is the record's schema as the model has it, with the values of its kept columns.
  TableLayout(const LinkedSchema& linked, const Record& record, const Schema& modelled,
              size_t table);

  /// The columns that a regression may take as its context beside the record's: a row's place, and
  /// for each field its value in the first row and in the previous one.
  [[nodiscard]] size_t place_column() const { return record_columns; }
  [[nodiscard]] size_t first_column(size_t field) const { return record_columns + 1 + 2 * field; }
  [[nodiscard]] size_t previous_column(size_t field) const { return first_column(field) + 1; }

  const PrivateTable& table;
  const Record::Part& part;
  size_t record_columns;
  /// The record's columns, and then those.
  Schema contexts;
  RowSchema rules;
  Masks masks;
  /// For each column of `rules` that has codes, its place in the record.
  std::vector<size_t> places;
  /// The most codes that a field has, padded.
  size_t widest = 0;
};

}  // namespace twofold

#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "formats/table_info.h"
#include "formats/typed/stat_times.h"
#include "input/file_opener.h"
#include "schema/schema.h"

namespace twofold {

/// Turns the stored codes of one column of Stata, SPSS or SAS into cells. What a code becomes
/// follows from the file's declarations and the schema, and never from another cell.
///
/// A labelled code is its label, unless the schema describes it by its code. A missing code is a
/// value if the schema lists it in either way, or if there is no schema, and otherwise missing.
class StatDecoder {
 public:
  /// Puts the `value_labels` of `column` in order, and sets their cells and its storage. `wanted`
  /// is its column in `schema`; both may be null. With `carry`, the missing codes of a kept column
  /// are hidden in their cells.
  StatDecoder(ColumnInfo& column, const Schema* schema, const Column* wanted, bool carry);

  /// Replaces a code, which is not empty, by its cell. `number` is its value, if it has one.
  void Decode(std::string& code, double number, bool missing) const;

  /// Whether missing codes that the file lists can no longer be told apart.
  [[nodiscard]] bool joins_missing() const { return joins_missing_; }
  /// Whether some missing codes are read as numbers.
  [[nodiscard]] bool shows_missing() const { return shows_missing_; }

 private:
  void FollowSchema(ColumnInfo& column, const Schema& schema, const Column& wanted);
  /// Reads a code without a label as the value to which the schema gives that code.
  void FollowCodes(ColumnInfo& column, const Column& wanted);
  void RefuseLabelsLikeCodes(const ColumnInfo& column) const;
  [[nodiscard]] bool Declares(const std::string& cell) const;

  Dialect dialect_;
  TimeUnit unit_;
  /// Whether every missing code is a value.
  bool drafting_;
  bool carry_;
  /// What the schema's column declares, spelled loosely.
  std::unordered_set<std::string> declared_;
  std::unordered_map<std::string, std::string> cell_of_code_;
  bool joins_missing_ = false;
  bool shows_missing_ = false;
};

/// For each column of `table`, its column in `schema`, or null. `schema` may be null.
[[nodiscard]] std::vector<const Column*> WantedColumns(const Schema* schema,
                                                       const TableInfo& table);

/// Says what `decoders` make of missing codes. `columns` are their places in `table`.
void NoteMissingCodes(const TableInfo& table, std::span<const StatDecoder> decoders,
                      std::span<const size_t> columns, bool carry, const NoteTaker& note);

}  // namespace twofold

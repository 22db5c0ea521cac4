#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/codes.h"
#include "twofold/options.h"

namespace twofold {

/// The most values that a column may have, missing aside.
inline constexpr size_t kMaxValues = 10'000;
/// The most columns that a schema or a table may have.
inline constexpr size_t kMaxColumns = 50'000;

enum class ColumnType {
  kCategory,
  kInteger,
  kDecimal,
  kDate,
  kMonth,
  kTime,
  kTimestamp,
  kDuration
};

/// Holds for a row in which `column` has one of `codes`.
struct ColumnCodes {
  size_t column = 0;
  std::vector<Code> codes;  ///< Ascending.

  bool operator==(const ColumnCodes&) const = default;
};

/// How a column is computed from the released cells of another.
struct Derivation {
  /// A protected column, or a kept one with values or bins.
  size_t from = 0;
  /// If there are any, they take the place of that column's bins.
  std::vector<int64_t> edges;
  /// The derived code for each value or bin, then for each special code, then for missing.
  std::vector<Code> map;
};

/// Cells that count as the value `code`: those that begin with `prefix`, or else those from `from`
/// up to `below`. The bounds are both numbers or both texts, and an empty one is open.
struct MergeRule {
  std::string prefix;
  std::string from;
  std::string below;
  Code code = 0;
};

/// A noisy count of people, and the variance of its noise.
struct FoundCount {
  double people = 0;
  double variance = 0;
};

/// What a curator spent on finding values and bins, before any plan was made.
struct DiscoveryCost {
  double rho = 0;
  /// The probability that it names a value which it should not.
  double delta = 0;
  /// Under a key, a name for its noise. The plan, and so all later noise, changes with it.
  std::string noise;
};

/// The level of measurement, numbered as in SPSS. An ordered Arrow dictionary is ordinal.
enum class MeasureLevel { kUnknown, kNominal, kOrdinal, kScale };

/// Codes from `low` to `high`, both included, that count as missing.
struct MissingRange {
  std::string low;
  std::string high;
};

/// What a schema says about how Stata and SPSS store a column. See schema/coding.h.
struct Coding {
  /// The code of each of the column's ListedCells, or none.
  std::vector<std::string> codes;
  std::vector<MissingRange> missing;
  /// Codes and their labels, where the label is not the cell. An empty one stands for no label.
  std::vector<std::pair<std::string, std::string>> labels;
  MeasureLevel measure = MeasureLevel::kUnknown;

  [[nodiscard]] bool has_codes() const {
    return !codes.empty() || !missing.empty() || !labels.empty();
  }
};

/// What a column of a unit's record is of. See schema/linked/record.h.
enum class RecordLevel {
  kUnit,
  /// One of the unit's rows.
  kRow,
  /// The step to that row from another. Such a column is only measured.
  kStep
};

struct Column {
  std::string name;
  Role role = Role::kProtect;
  ColumnType type = ColumnType::kCategory;
  /// A category's values.
  std::vector<std::string> values;
  /// Ascending edges for the other types, in units: 10^-digits; days, months or a timestamp's
  /// seconds since the start of 1970; minutes since midnight; or a duration's seconds. Bin i is
  /// [bins[i], bins[i + 1]); values outside go to the end bins.
  std::vector<int64_t> bins;
  int digits = 0;
  /// How to read a date such as 01/02/2024, where the file's Notation does not say.
  std::optional<DateOrder> date_order;
  bool nullable = false;
  /// What an undeclared value counts as, or among bins a cell that cannot be read.
  std::optional<Code> other;
  /// Whether a missing cell counts as `other` too. The column is then not `nullable`.
  bool missing_as_other = false;
  /// Whether the column is protected and has neither values nor bins yet. A curator finds them.
  bool open = false;
  /// For each code, what a curator counted while finding them, or nothing. Never stored.
  std::vector<FoundCount> found;
  std::optional<double> epsilon;
  /// The column's own first perturbation: matrix[true value][report]. Usually empty.
  std::vector<std::vector<double>> matrix;
  /// In linked tables, the public table whose keys are this column's values.
  std::string references;

  std::string label;
  /// Cells that are values of their own. Their codes follow those of the bins.
  std::vector<std::string> special;
  /// Spellings of missing beside the schema's.
  std::vector<std::string> missing;
  /// Further spellings of a category's values.
  std::vector<std::pair<std::string, Code>> merge;
  std::vector<MergeRule> merge_rules;
  /// A timestamp's `bins` are whole days, and these are the edges of its time of day.
  std::vector<int64_t> time_bins;
  /// Set in the column that models the time of day of a timestamp. No table has that column: it is
  /// read from the timestamp's cells, and written into them.
  std::optional<size_t> time_of;
  /// In units. A released number is a multiple of it, where its bin holds one.
  int64_t round_to = 1;
  /// A name for each bin, which is published in place of a number.
  std::vector<std::string> bands;
  /// The column that this one is counted from. The bins are then of the difference.
  std::optional<size_t> since;
  /// A released cell is missing unless all of these hold. Such a column is `nullable`.
  std::vector<ColumnCodes> applies_if;
  /// Whether a released cell is missing only where the column does not apply.
  bool required = false;
  /// A derived column is a category with the role drop, since no step reads or models it.
  std::optional<Derivation> derived;
  bool weight = false;
  Coding coding;
  /// Only a record has other levels, and gives each step its claim on the budget. Never stored.
  RecordLevel level = RecordLevel::kUnit;
  double worth = 0;

  [[nodiscard]] bool binned() const { return type != ColumnType::kCategory; }
  [[nodiscard]] bool numeric() const {
    return type == ColumnType::kInteger || type == ColumnType::kDecimal;
  }
  /// How the edges are spelled: the difference of two dates is a whole number.
  [[nodiscard]] ColumnType edge_type() const {
    if (since && type >= ColumnType::kTimestamp) return ColumnType::kDuration;
    return since && !numeric() ? ColumnType::kInteger : type;
  }
  [[nodiscard]] size_t bin_count() const { return bins.empty() ? 0 : bins.size() - 1; }
  /// The number of values, or of bins and special codes. It is also the code of missing.
  [[nodiscard]] size_t present() const {
    return binned() ? bin_count() + special.size() : values.size();
  }
  [[nodiscard]] bool published() const { return role != Role::kDrop || derived.has_value(); }
  /// The number of codes. Zero for a kept or dropped column that declares no domain.
  [[nodiscard]] size_t size() const { return present() + (nullable ? 1 : 0); }
  [[nodiscard]] bool is_protected() const { return role == Role::kProtect; }
  /// Whether the five steps see this column: protected, or kept with values or bins.
  [[nodiscard]] bool coded() const {
    return (is_protected() && !open) || (role == Role::kKeep && present() > 0);
  }
};

/// No released row matches every term.
struct ForbidRule {
  using Term = ColumnCodes;
  /// In the order of the columns.
  std::vector<Term> terms;
  /// Whether it follows from `applies_if`, `since` or a comparison, and was not written as it is.
  bool implied = false;
};

/// Holds for a row with a number in both columns, if left < right is as `below` says.
struct ColumnBound {
  size_t left = 0;
  size_t right = 0;
  bool below = false;
};

/// No released row matches every term and every comparison.
struct ComparingRule {
  std::vector<ColumnCodes> terms;
  std::vector<ColumnBound> comparisons;
};

/// Which row of a unit a cell is in, as seen from one of them.
enum class Of { kOwn, kParent, kFirst, kPrevious };

struct RowCell {
  Of of = Of::kOwn;
  /// In the table, or for kParent in the one above it.
  size_t column = 0;

  bool operator==(const RowCell&) const = default;
};

/// A rule that names a cell of another row.
struct RowRule {
  /// Its columns are places in `cells`.
  ComparingRule rule;
  std::vector<RowCell> cells;
  /// As it was written.
  std::string json;
};

/// How the rows of one parent belong together. Columns go by their names until all are listed.
struct Sequence {
  /// The column that ascends strictly, or nothing.
  std::string order_by;
  /// These hold together for the first row, and for no other.
  std::vector<ColumnCodes> first;
  /// The parent's column that holds the number of rows, or nothing.
  std::string size;
};

/// What one ε covers, unless a schema names another unit.
inline constexpr std::string_view kPerson = "person";

/// Several rows of one table that one ε covers.
struct Unit {
  std::string name{kPerson};
  std::vector<std::string> id;
  size_t min_rows = 1;
  std::optional<size_t> max_rows;
  /// The columns that are the same in all the rows.
  std::vector<std::string> shared;
};

/// What the released weights add up to for each code of a column. Zero stands for no total.
struct Totals {
  size_t column = 0;
  std::vector<double> sums;
};

/// The public description of one table.
struct Schema {
  /// What messages call this schema. Never stored.
  std::string source = "the schema";
  bool header = true;
  /// Spellings of missing besides the empty cell. The first is the one written.
  std::vector<std::string> missing;
  /// Whether the value lists came from the data, so that ε holds only given them.
  bool read_from_data = false;
  /// Set if a curator found some of the values or bins, which is part of the budget.
  std::optional<DiscoveryCost> discovery;
  std::vector<Column> columns;
  /// The role of a table's columns that are not listed. Without one, they are an error.
  std::optional<Role> rest;
  std::vector<ForbidRule> forbid;
  /// How the table's file is read, where no flag says. It is no part of a plan.
  ReadOptions reading;
  /// Set if a person may have several rows: the columns that say whose a row is, or none if the
  /// table alone does not tell.
  std::optional<std::vector<size_t>> owner;
  /// Tables of two or three columns that get more of a curator's budget. They are kept as names,
  /// because in linked tables they name columns of the flat record. Plans do not store them.
  std::vector<std::vector<std::string>> focus;

  /// Both formats take every key. Stored schemas of format 1 may have a bin without a number or
  /// rules that contradict each other, so only format 2 is refused for those.
  int format = 1;
  /// Whether no person has two rows, although an id repeats.
  bool rows_are_people = false;
  std::string title;
  std::string description;
  /// Of the survey and of the public page, as a tag such as "de". Empty for English.
  std::string language;
  /// What these rule out for whole bins is in `forbid` too.
  std::vector<ComparingRule> comparing;
  std::vector<Totals> totals;
  std::optional<Unit> unit;
  /// Of the unit, or of a linked table with a parent.
  Sequence sequence;
  std::vector<RowRule> row_rules;
  /// What one row stands for. Only the record of a named unit is anything but a person.
  std::string row_name{kPerson};

  [[nodiscard]] std::optional<size_t> Find(std::string_view name) const {
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c].name == name) return c;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::string missing_spelling() const { return missing.empty() ? "" : missing[0]; }
  /// The place of the column with `weight`, unless it is dropped.
  [[nodiscard]] std::optional<size_t> weight() const {
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c].weight && columns[c].role != Role::kDrop) return c;
    }
    return std::nullopt;
  }
  /// The format that a client must know to turn a person's answers into codes.
  [[nodiscard]] int answer_format() const {
    const auto is_new = [](const Column& column) {
      return column.role != Role::kDrop &&
             (column.type > ColumnType::kDate || column.since || !column.special.empty() ||
              !column.missing.empty() || !column.merge.empty() || !column.merge_rules.empty() ||
              column.missing_as_other || (column.binned() && column.other));
    };
    return std::ranges::any_of(columns, is_new) ? 2 : 1;
  }
};

/// Whether `schema` is given and was not read from the data. A table is then read so that one
/// person's protected cells can stop the run, and cannot change it otherwise.
[[nodiscard]] inline bool IsDeclared(const Schema* schema) {
  return schema != nullptr && !schema->read_from_data;
}

}  // namespace twofold

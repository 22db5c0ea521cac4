#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/codes.h"
#include "twofold/options.h"

namespace twofold {

/// The most values that a column may have, missing aside.
inline constexpr size_t kMaxValues = 10'000;

enum class ColumnType { kCategory, kInteger, kDecimal, kDate };

struct Column {
  std::string name;
  Role role = Role::kProtect;
  ColumnType type = ColumnType::kCategory;
  /// A category's values.
  std::vector<std::string> values;
  /// Ascending edges for the other types, in units: 10^-digits, or days since 1970-01-01.
  /// Bin i is [bins[i], bins[i + 1]); values outside go to the end bins.
  std::vector<int64_t> bins;
  int digits = 0;
  /// How to read a date such as 01/02/2024, where the file's Notation does not say.
  std::optional<DateOrder> date_order;
  bool nullable = false;
  /// What an undeclared value counts as.
  std::optional<Code> other;
  std::optional<double> epsilon;
  /// The column's own first perturbation: matrix[true value][report]. Usually empty.
  std::vector<std::vector<double>> matrix;
  /// In linked tables, the public table whose keys are this column's values.
  std::string references;

  [[nodiscard]] bool binned() const { return type != ColumnType::kCategory; }
  /// The number of values or bins, which is also the code of missing.
  [[nodiscard]] size_t present() const {
    return binned() ? (bins.empty() ? 0 : bins.size() - 1) : values.size();
  }
  /// The number of codes. Zero for a kept or dropped column that declares no domain.
  [[nodiscard]] size_t size() const { return present() + (nullable ? 1 : 0); }
  [[nodiscard]] bool is_protected() const { return role == Role::kProtect; }
  /// Whether the five steps see this column: protected, or kept with values or bins.
  [[nodiscard]] bool coded() const {
    return is_protected() || (role == Role::kKeep && present() > 0);
  }
};

/// No released row matches every term.
struct ForbidRule {
  struct Term {
    size_t column = 0;
    std::vector<Code> codes;  ///< Ascending.
  };
  std::vector<Term> terms;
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
  std::vector<Column> columns;
  std::vector<ForbidRule> forbid;
  /// How the table's file is read, where no flag says. It is no part of a plan.
  ReadOptions reading;
  /// Set if a person may have several rows: the columns that say whose a row is, or none if the
  /// table alone does not tell.
  std::optional<std::vector<size_t>> owner;
  /// Tables of two or three columns that get more of a curator's budget. They are kept as names,
  /// because in linked tables they name columns of the flat record. Plans do not store them.
  std::vector<std::vector<std::string>> focus;

  [[nodiscard]] std::optional<size_t> Find(std::string_view name) const {
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c].name == name) return c;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::string missing_spelling() const { return missing.empty() ? "" : missing[0]; }
};

/// Whether `schema` is given and was not read from the data. A table is then read so that one
/// person's protected cells can stop the run, and cannot change it otherwise.
[[nodiscard]] inline bool IsDeclared(const Schema* schema) {
  return schema != nullptr && !schema->read_from_data;
}

}  // namespace twofold

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace twofold {

/// See docs/methods.md.
enum class Method { kJoint, kSecondary, kInvariant, kUniform };

/// Who may see the true values. See docs/guarantee.md.
enum class Trust {
  kNobody,   ///< Each person is randomized alone: local differential privacy.
  kCurator,  ///< Tables are counted and get noise: central differential privacy.
};

/// As many columns in one question as the budget carries.
inline constexpr size_t kAutoColumns = 16;

/// What a release may spend. Give exactly one of the two epsilons, from 0.01 to 1000.
struct Budget {
  std::optional<double> epsilon;         ///< For a whole person.
  std::optional<double> column_epsilon;  ///< For each protected column.
  Method method = Method::kJoint;
  /// The share of ε that gives the model: for `kSecondary` 0.4 if unset, and for `kJoint`, which
  /// takes it from a curator only, 1. The rest buys the report that each row is restored from.
  std::optional<double> split;
  Trust trust = Trust::kNobody;
  std::optional<double> delta;  ///< `kCurator` only; 1e-9 if unset.
  /// The most columns in one question of `kJoint`, or `kAutoColumns`, which is the default.
  std::optional<size_t> question_columns;
};

enum class Role { kProtect, kKeep, kDrop };

/// Overrides the schema's roles, by column name.
struct Roles {
  std::vector<std::string> keep;
  std::vector<std::string> drop;
  std::vector<std::string> protect;
  std::optional<Role> rest;  ///< For every column not named; goes with `protect`.
};

enum class DateOrder { kYearMonthDay, kDayMonthYear, kMonthDayYear };

/// Overrides what is detected in an input file.
struct ReadOptions {
  std::optional<char> delimiter;
  std::optional<std::string> encoding;
  std::optional<bool> header;
  std::optional<size_t> skip_rows;
  std::optional<std::string> sheet;  ///< A worksheet, or a table of a database.
  std::optional<char> decimal;       ///< The decimal mark: '.' or ','.
  std::optional<DateOrder> date_order;
};

/// How an output file is written. Its format follows its extension.
struct WriteOptions {
  std::optional<char> delimiter;
  bool excel = false;     ///< CSV with a byte-order mark and CRLF.
  bool raw_text = false;  ///< Leave cells that a spreadsheet would run as formulas as they are.
  bool force = false;     ///< Replace existing outputs.
};

}  // namespace twofold

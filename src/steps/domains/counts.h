#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "schema/schema.h"

namespace twofold {

/// What a cell is, by a fixed rule on that cell alone.
enum class CellKind : uint8_t {
  kMissing,
  kText,
  kWhole,
  kDecimal,     ///< A number with a point or a comma.
  kPadded,      ///< A number with a leading zero, as codes have: 02139.
  kDigitMonth,  ///< A whole number that could be a month: 202402.
  kDigitDate,   ///< One that could be a date: 20240229, or 240229.
  kDate,
  kTimestamp,
  kMonth,
  kTime,
  kDuration,  ///< Like a time, but below zero or above 24 hours.
};
inline constexpr size_t kCellKinds = 12;

/// A number of people, and the variance of its noise.
struct Count {
  double people = 0;
  double variance = 0;

  [[nodiscard]] double deviation() const { return std::sqrt(variance); }
  /// Whether it is above zero by more than so many deviations.
  [[nodiscard]] bool Exceeds(double deviations) const { return people > deviations * deviation(); }

  Count& operator+=(const Count& other) {
    people += other.people;
    variance += other.variance;
    return *this;
  }
  /// Takes in another count of the same people.
  void Refine(const Count& other) {
    const double weight = other.variance == 0 ? 1 : variance / (variance + other.variance);
    people += weight * (other.people - people);
    variance *= 1 - weight;
  }
};

/// A cell that is common enough to be published.
struct CommonValue {
  std::string text;
  CellKind kind = CellKind::kText;
  Count count;
};

/// One way to read cells as points on a line, in the units of a Column.
struct Scale {
  ColumnType type = ColumnType::kInteger;
  int digits = 0;
  char decimal = '.';
  std::optional<DateOrder> order;
};

/// All that may be asked about the cells of some columns. A curator answers with noise, and a draft
/// exactly. Each answer is a table in which a person is counted once at most.
///
/// A question's `share` is the part of one column's budget that it spends.
class ColumnCounts {
 public:
  /// The most that all questions may spend together, for each column.
  static constexpr double kMostShare = 0.6;
  /// How often Values may be asked of a column.
  static constexpr size_t kValueRounds = 2;

  virtual ~ColumnCounts() = default;

  /// The deviation of the noise that `share` buys.
  [[nodiscard]] virtual double Deviation(double share) const = 0;
  /// The fewest people on whom anything may rest, whatever the noise.
  [[nodiscard]] virtual double least() const = 0;

  struct Values {
    /// In the order of their bytes.
    std::vector<CommonValue> common;
    Count missing;
  };
  /// The values that are common enough to publish, apart from those that are `known`.
  virtual Values AskValues(size_t column, std::span<const CommonValue> known, double share) = 0;

  /// The people with each CellKind, apart from those with a `known` value, who follow.
  virtual std::vector<Count> AskKinds(size_t column, std::span<const CommonValue> known,
                                      double share) = 0;

  /// The numbers that need a decimal point, and those that need a comma.
  virtual std::vector<Count> AskMarks(size_t column, double share) = 0;
  /// The numbers that need 0, 1, 2 and more decimals, if `decimal` is the mark.
  virtual std::vector<Count> AskDecimals(size_t column, char decimal, double share) = 0;
  /// The dates that need each DateOrder, and then those that several orders read differently.
  virtual std::vector<Count> AskOrders(size_t column, double share) = 0;

  struct Ranges {
    /// Below the first edge, between each two, and from the last one on.
    std::vector<Count> between;
    /// At each of the points, which are left out of the ranges.
    std::vector<Count> at;
    Count missing;
    /// Everybody else, whose cell is not on the scale.
    Count unreadable;
  };
  /// `edges` and `points` ascend. A number counts with its first four digits only, unless it is as
  /// 99998 or 88888 is.
  virtual Ranges AskRanges(size_t column, const Scale& scale, std::span<const int64_t> edges,
                           std::span<const int64_t> points, double share) = 0;
};

}  // namespace twofold

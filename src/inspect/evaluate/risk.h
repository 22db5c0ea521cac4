#pragma once

#include <cstdint>
#include <span>

#include "inspect/evaluate/coded_table.h"

namespace twofold {

// Disclosure risk as statistical offices measure it. These figures describe one pair of tables and
// guarantee nothing. A class is the rows that agree in the quasi-identifiers, `quasi`.

struct Anonymity {
  uint64_t k = 0;  ///< The size of the smallest class.
  uint64_t classes = 0;
  uint64_t uniques = 0;     ///< Rows that are alone in their class.
  uint64_t below_five = 0;  ///< Rows in classes of fewer than five.
};

[[nodiscard]] Anonymity MeasureAnonymity(const CodedTable& table, std::span<const size_t> quasi);

struct Diversity {
  uint64_t l = 0;  ///< The fewest different sensitive values in a class.
  /// Rows in classes with one sensitive value.
  uint64_t homogeneous = 0;
  /// The greatest earth mover's distance between the sensitive values of a class and of the table.
  double t = 0;
};

/// If the sensitive values are `ordered`, neighbours are 1 / (values - 1) apart; otherwise any two
/// are 1 apart.
[[nodiscard]] Diversity MeasureDiversity(const CodedTable& table, std::span<const size_t> quasi,
                                         size_t sensitive, bool ordered);

// The rest needs row i of both tables to be the same person.

/// An attacker looks in the release for the true quasi-identifiers of each person who is unique in
/// the original.
struct Matches {
  uint64_t correct = 0;  ///< One row has them, and it is the person's own.
  uint64_t wrong = 0;    ///< One row has them, and it is somebody else's.
  uint64_t several = 0;
  uint64_t none = 0;
};

[[nodiscard]] Matches MatchUniques(const CodedTable& original, const CodedTable& released,
                                   std::span<const size_t> quasi);

/// The shares of people whose true sensitive value an attacker guesses.
struct Guesses {
  /// By reading the person's own released row.
  double own_row = 0;
  /// By taking the commonest value among the other released rows that have the person's true
  /// quasi-identifiers, or among all other rows if there are none. Ties are broken at random.
  double other_rows = 0;
};

[[nodiscard]] Guesses GuessSensitive(const CodedTable& original, const CodedTable& released,
                                     std::span<const size_t> quasi, size_t sensitive);

}  // namespace twofold

#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_fwd.h"
#include "output/pages/plain_text.h"

namespace twofold {

// What the terminal and the page both say about an evaluation.

inline constexpr std::string_view kPrivateNotice =
    "Computed from the original, and outside the guarantee. Do not publish it.";

inline constexpr std::string_view kYardstickNotice =
    "Resampled is a second sample drawn from the original: the best that a table of other people "
    "could do. Shuffled is the original with each protected column shuffled: all relations lost.";

/// What each of kGrades means when the original is known.
inline constexpr std::array<std::string_view, 3> kGradeMeanings = {
    "At most 5% of the rows are in the wrong cell of its table, and no value is lost or halved. "
    "That is what fit means.",
    "The broad shape shows, and so do strong relations, often weaker than they are.",
    "The release says little more than a guess, or keeps under half of a clear relation."};

inline constexpr std::string_view kNumbersNotice =
    "The error in numbers is the mean gap between the quantiles, over the original's mean distance "
    "from its median. It is reliable up to 0.1, and rough up to 0.3.";

inline constexpr std::string_view kCombinationNotice =
    "These combinations are common in the release and absent from the original. If one cannot "
    "occur, add its rule to the schema. A rule is published, so take it only if you would have "
    "known it without the data.";

inline constexpr std::string_view kRiskNotice =
    "These figures describe this pair of tables and a simple attacker. They guarantee nothing: ε "
    "is the guarantee.";

/// "a, b and c", or if there are more than one beyond `most`, "a, b and 3 more".
[[nodiscard]] std::string ListOf(std::vector<std::string> items, size_t most);

/// `"age" × "job" is rough, with an error of 7.5%.`, for one of an evaluation's `remedies`.
[[nodiscard]] std::string DescribeFault(const Json& remedy);

/// A paragraph on the public grades that are better than the truth. Empty if there is none.
[[nodiscard]] std::string DescribeTooKind(const Json& evaluation);

/// A paragraph on the columns that were compared without their `merge`. Empty if there is none.
[[nodiscard]] std::string DescribeUnlisted(const Json& evaluation);

/// Four decimals, or a dash for null.
[[nodiscard]] std::string Figure(const Json& value);

/// The figure `key` of `entry`, then those of its two yardsticks.
[[nodiscard]] std::vector<std::string> WithYardsticks(const Json& entry, const char* key);

/// For each mean figure that there is: its key, release, resampled, shuffled, and its meaning.
[[nodiscard]] TextRows FigureRows(const Json& evaluation);

/// Names the weight, and gives its total in both tables.
[[nodiscard]] std::string WeightedTotals(const Json& weighted);

/// The `count` entries of `list` with the greatest `key`, worst first.
[[nodiscard]] std::vector<const Json*> Worst(const Json& list, const char* key, size_t count);

/// A head, and a row for each of the `count` worst columns. Two cells are names, the rest figures.
[[nodiscard]] TextRows WorstColumnRows(const Json& evaluation, size_t count);

/// "a × b".
[[nodiscard]] std::string PairName(const Json& pair);

/// "In 1,204 released rows, age is [0, 15) and job is Clerk or Nurse.".
[[nodiscard]] std::string DescribeCombination(const Json& combination);

/// Names the quasi-identifiers and the sensitive column.
[[nodiscard]] std::string RiskScenario(const Json& risk);

/// For each measure of risk: what it is, original, release.
[[nodiscard]] TextRows RiskRows(const Json& risk);

}  // namespace twofold

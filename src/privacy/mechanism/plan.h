#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "privacy/mechanism/channel.h"
#include "privacy/mechanism/gaussian.h"
#include "schema/schema.h"
#include "twofold/options.h"

namespace twofold {

/// One protected column, or several asked as one value, which for two is a · size(b) + b.
struct Question {
  std::vector<size_t> columns;
  Channel channel;
  /// The first report of `secondary`: it gives the shares, and is never restored.
  bool estimate_only = false;
};

/// A way to question a person: `ask` of `questions`, drawn uniformly without replacement. Each
/// person gets one form, drawn in proportion to `weight`. A question is on exactly one form.
struct Form {
  uint32_t weight = 1;
  uint32_t ask = 0;
  std::vector<uint32_t> questions;  ///< Ascending.
};

/// The share of a curator's ρ, or of the people, that goes to the `focus` tables together.
inline constexpr double kFocusShare = 0.25;

/// A table that a curator counts, and the noise on each of its cells.
struct Measurement {
  /// One to three, ascending. In the table the last one varies fastest.
  std::vector<size_t> columns;
  Gaussian noise;
  /// Whether the noise is on the centred table of two columns. Only a Strategy has such tables.
  bool centred = false;

  [[nodiscard]] size_t Cells(const Schema& schema) const;
};

/// What a method does in each step. The steps ask this, and never which method it is.
struct Preset {
  enum class Ask {
    kValue,  ///< Each column once, by uniform perturbation or through its own matrix.
    /// Each column twice: once to estimate its shares, and once to restore it. A curator's table
    /// takes the place of the first.
    kValueTwice,
    kSubset,  ///< Columns or pairs of columns, by subset selection.
  } ask;
  enum class Fit {
    kShares,   ///< Each column alone.
    kMixture,  ///< The relations between columns too.
  } fit;
  enum class Restore {
    kReport,        ///< Publishes the report as it is.
    kDraw,          ///< Draws once from the posterior.
    kBalancedDraw,  ///< Draws several times, and keeps the draw that best suits the counts so far.
  } restore;

  [[nodiscard]] static const Preset& Of(Method method);
  [[nodiscard]] bool mixture() const { return fit == Fit::kMixture; }
};

/// What is asked and how. A function of the schema and the budget, never of the data.
struct Plan {
  /// A hash of everything below.
  std::string id;
  Schema schema;
  Budget budget;
  /// The ε per person that the plan states. Only an audit sees one that its thresholds exceed.
  double epsilon = 0;
  /// A column with one value has none: there is nothing to ask.
  std::vector<Question> questions;
  std::vector<Form> forms;

  /// The tables that a curator counts, and their parts of ρ. A Strategy spends that ρ once the
  /// number of people is known. Empty unless a curator is trusted.
  std::vector<Measurement> measurements;
  /// Set where a person has several rows: as how many records a curator counts each person.
  std::optional<uint32_t> records;

  /// What one ε covers, in a sentence.
  [[nodiscard]] const std::string& unit() const { return schema.row_name; }
  [[nodiscard]] bool curated() const { return budget.trust == Trust::kCurator; }
  /// Whether some question is on three columns or more.
  [[nodiscard]] bool grouped() const;
  [[nodiscard]] int format() const { return curated() || grouped() ? 2 : schema.answer_format(); }
  [[nodiscard]] const Preset& preset() const { return Preset::Of(budget.method); }
};

/// The probability that a person is asked each question.
[[nodiscard]] std::vector<double> AskingRates(const Plan& plan);

/// Refuses a plan to which `what` cannot collect reports: one for several rows of a unit, and a
/// curator's unless the caller is that curator.
void RequireCollectable(const Plan& plan, std::string_view what, bool is_curator = false);

}  // namespace twofold

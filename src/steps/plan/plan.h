#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "privacy/mechanism/channel.h"
#include "schema/schema.h"
#include "twofold/options.h"

namespace twofold {

/// One protected column, or two asked as the one value a · size(b) + b.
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
};

/// Refuses a budget that is absent, doubled or out of range, as a usage error.
void CheckBudget(const Budget& budget);

[[nodiscard]] Plan MakePlan(Schema schema, const Budget& budget);

/// The probability that a person is asked each question.
[[nodiscard]] std::vector<double> AskingRates(const Plan& plan);

}  // namespace twofold

#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "boundary/protect/randomize.h"
#include "inspect/audit/attack.h"
#include "inspect/audit/discovery.h"
#include "inspect/audit/tables.h"
#include "privacy/mechanism/plan.h"
#include "privacy/random/key.h"
#include "twofold/monitor.h"

namespace twofold {

/// The probability that any of an audit's lower bounds is wrong, and so of a false alarm.
inline constexpr double kAuditRisk = 1e-6;

struct AuditOptions {
  /// Reports for each of the two people in each test, and draws of a curator's tables. By
  /// default, a few seconds' work in all.
  std::optional<size_t> trials;
  std::optional<size_t> threads;
  Randomizer randomizer = Randomize;
  NoiseAdder add_noise = AddNoise;
  Key key = Key::Fresh();
};

/// One attack, on the whole plan or on one question.
struct AuditTest {
  /// The question's columns; none for the whole plan.
  std::vector<std::string> columns;
  /// How many of the plan's questions differ from this one in their names alone, itself included.
  size_t questions = 0;
  double exact = 0;
  double lower_bound = 0;
  /// What the bound would be if the two people were always told apart.
  double ceiling = 0;
  uint64_t trials = 0;
};

struct AuditResult {
  std::string plan;
  double claimed = 0;
  /// From the plan's integers, rounded up.
  double exact = 0;
  /// It assumes nothing, but cannot pass its ceiling.
  AuditTest whole_person;
  std::vector<AuditTest> questions;
  /// The questions' bounds added over the worst draw, which assumes that their noise is
  /// independent.
  double by_question = 0;
  /// Under a curator: the plan's δ, the test of its tables, and the ε of their lower bound on ρ.
  std::optional<double> delta;
  TablesTest tables;
  double by_tables = 0;
  /// Set if the plan follows a discovery of values and bins.
  std::optional<DiscoveryTest> discovery;
  /// Why the audit failed; empty if it passed.
  std::vector<std::string> failures;

  [[nodiscard]] double lower_bound() const {
    return std::max(whole_person.lower_bound, by_question) + by_tables;
  }
};

/// Checks a plan's claim against its integers, and against what the real code does with them.
[[nodiscard]] AuditResult Audit(const Plan& plan, const AuditOptions& options, Monitor& monitor);

[[nodiscard]] Json AuditToJson(const AuditResult& audit);
[[nodiscard]] std::string AuditText(const AuditResult& audit, std::string_view unit);

}  // namespace twofold

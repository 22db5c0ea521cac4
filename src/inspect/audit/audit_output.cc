#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/names.h"
#include "inspect/audit/audit.h"
#include "output/pages/plain_text.h"

namespace twofold {
namespace {

constexpr size_t kFailuresShown = 6;

Json TestToJson(const AuditTest& test) {
  Json json;
  if (!test.columns.empty()) {
    json = {{"columns", test.columns}, {"stands_for", test.questions}, {"exact", test.exact}};
  }
  json["lower_bound"] = test.lower_bound;
  json["ceiling"] = test.ceiling;
  json["trials"] = test.trials;
  return json;
}

std::string RoundedDown(double bound) {
  return fmt::format("{:.4f}", std::floor(bound * 1e4) / 1e4);
}

}  // namespace

Json AuditToJson(const AuditResult& audit) {
  Json json = StartStored("audit");
  json["plan"] = audit.plan;
  json["passed"] = audit.failures.empty();
  json["trust"] = Name(audit.delta ? Trust::kCurator : Trust::kNobody);
  json["claimed"] = audit.claimed;
  json["exact"] = audit.exact;
  json["empirical_lower_bound"] = audit.lower_bound();
  json["confidence"] = 1 - kAuditRisk;
  json["failures"] = audit.failures;
  json["whole_person"] = TestToJson(audit.whole_person);
  json["by_question"] = {{"lower_bound", audit.by_question}, {"tests", Json::array()}};
  for (const AuditTest& test : audit.questions) {
    json["by_question"]["tests"].push_back(TestToJson(test));
  }
  if (!audit.delta) return json;
  json["delta"] = *audit.delta;
  json["tables"] = {{"rho", audit.tables.rho},
                    {"rho_lower_bound", audit.tables.rho_lower_bound},
                    {"lower_bound", audit.by_tables},
                    {"draws", audit.tables.draws}};
  if (audit.discovery) {
    json["discovery"] = {{"neighbours", audit.discovery->neighbours},
                         {"lone_values", audit.discovery->lone_values}};
  }
  return json;
}

std::string AuditText(const AuditResult& audit, std::string_view unit) {
  std::string text = audit.delta
                         ? fmt::format("ε per {} with a curator, at δ = {}\n", unit, *audit.delta)
                         : fmt::format("ε per {}\n", unit);
  const auto line = [&text](const char* name, const auto& figure, const std::string& remark) {
    text += fmt::format("  {:<16} {:<13} {}\n", name, figure, remark);
  };
  line("claimed", audit.claimed, "what the plan states");
  line("exact", audit.exact,
       audit.delta ? "from its integers, rounded up" : "from its integer thresholds, rounded up");
  line("at least", RoundedDown(audit.lower_bound()),
       fmt::format("from the {}, with {:.4f}% confidence",
                   audit.delta ? "real noise" : "randomizer", 100 * (1 - kAuditRisk)));
  if (audit.delta) {
    line("  tables", RoundedDown(audit.by_tables),
         fmt::format("ρ is at least {:.4g} of {:.4g}, from {}", audit.tables.rho_lower_bound,
                     audit.tables.rho, Counted(audit.tables.draws, "draw")));
  }
  if (audit.discovery) {
    line("  discovery", audit.discovery->failures.empty() ? "sound" : "unsound",
         fmt::format("from {} of neighbours and {}", Counted(audit.discovery->neighbours, "pair"),
                     Counted(audit.discovery->lone_values, "lone value")));
  }
  if (audit.whole_person.trials > 0) {
    line("  whole person", RoundedDown(audit.whole_person.lower_bound),
         Counted(audit.whole_person.trials, "trial") + " for each of two people");
    line("  by question", RoundedDown(audit.by_question),
         Counted(audit.questions.size(), "test") + ", added up as if independent");
  }
  text += '\n';

  for (size_t i = 0; i < std::min(audit.failures.size(), kFailuresShown); ++i) {
    text += Wrapped("FAILED. " + audit.failures[i]);
  }
  if (audit.failures.size() > kFailuresShown) {
    text += fmt::format("The full figures, which are JSON, list {} more.\n",
                        audit.failures.size() - kFailuresShown);
  }
  if (!audit.failures.empty()) return text;
  text += Wrapped(audit.delta ? "Passed. The noise follows its law, and neither it nor the plan's "
                                "integers exceed the claim. Kept columns are outside it."
                              : "Passed. Neither the thresholds nor the reports exceed the claim. "
                                "Kept columns are outside "
                                "it.");
  const auto beyond = [](const AuditTest& test) { return test.exact > test.ceiling; };
  if (std::ranges::any_of(audit.questions, beyond)) {
    text += Wrapped(
        "A question's ε is too large for this many trials to confirm or refute, so the verdict "
        "rests on the thresholds.");
  } else if (audit.lower_bound() < audit.exact / 1.1) {
    text += Wrapped(
        "The lower bound is loose, and would miss a small overspend. More trials tighten it.");
  }
  return text;
}

}  // namespace twofold

#include "privacy/mechanism/plan.h"

#include <algorithm>
#include <array>

#include "base/fail.h"

namespace twofold {

const Preset& Preset::Of(Method method) {
  static constexpr std::array<Preset, 4> kPresets = {{
      {Ask::kSubset, Fit::kMixture, Restore::kBalancedDraw},  // joint
      {Ask::kValueTwice, Fit::kShares, Restore::kDraw},       // secondary
      {Ask::kValue, Fit::kShares, Restore::kDraw},            // invariant
      {Ask::kValue, Fit::kShares, Restore::kReport},          // uniform
  }};
  return kPresets.at(static_cast<size_t>(method));
}

std::vector<double> AskingRates(const Plan& plan) {
  double total = 0;
  for (const Form& form : plan.forms) total += form.weight;
  std::vector<double> rates(plan.questions.size());
  for (const Form& form : plan.forms) {
    for (const uint32_t q : form.questions) {
      rates[q] = form.weight / total * form.ask / static_cast<double>(form.questions.size());
    }
  }
  return rates;
}

bool Plan::grouped() const {
  return std::ranges::any_of(questions, [](const Question& one) { return one.columns.size() > 2; });
}

size_t Measurement::Cells(const Schema& schema) const {
  size_t cells = 1;
  for (const size_t c : columns) cells *= schema.columns[c].size();
  return cells;
}

void RequireCollectable(const Plan& plan, std::string_view what, bool is_curator) {
  if (plan.records) {
    FailUsage(
        "the plan is for people with several rows, and serves only to forecast and to audit.\n"
        "`twofold release` takes such a table.");
  }
  if (!plan.curated() || is_curator) return;
  FailUsage(
      "{} cannot use a curator's plan: a curator counts the true values and adds noise once, and "
      "in a collection nobody holds them.\nMake a plan in which nobody is trusted, or publish the "
      "table with `release`.",
      what);
}

}  // namespace twofold

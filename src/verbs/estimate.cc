#include <algorithm>

#include "base/text.h"
#include "output/estimates/estimates.h"
#include "steps/receipt/summary.h"
#include "verbs/delivery.h"

namespace twofold {
namespace {

/// A name as one item of a list in a shell.
std::string QuotedInShell(std::string_view name) {
  std::string word = "'\"";
  for (const char c : name) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + "\"'";
}

/// The command line divides a list at its commas, and so cuts a name that has one into pieces.
void RefuseCutName(const Schema& schema, const std::vector<std::string>& by) {
  std::vector<std::string> names(schema.columns.size());
  std::ranges::transform(schema.columns, names.begin(), &Column::name);
  const auto known = [&](const std::string& name) { return FindName(name, names).has_value(); };
  if (by.size() <= 2 && std::ranges::all_of(by, known)) return;
  const auto squeezed = [](std::string_view text) {
    std::string folded = Folded(text);
    std::erase(folded, ' ');
    return folded + ",";
  };
  std::string list = ",";
  for (const std::string& name : by) list += squeezed(name);
  for (const std::string& name : names) {
    if (name.find(',') == std::string::npos || FindName(name, by)) continue;
    if (list.find("," + squeezed(name)) == std::string::npos) continue;
    FailUsage("{0} is divided at commas, and column {1} has one.\nQuote it twice: {0} {2}",
              Option("by"), Named(name), QuotedInShell(name));
  }
}

}  // namespace

void EstimateVerb(const Job& job, Delivery& result) {
  if (!job.Has("by")) {
    FailUsage("{} is required.{}", Option("by"),
              job.context().in_memory ? "" : "\nSee `twofold estimate --help`.");
  }
  const Tally tally = job.tally();
  if (!job.context().in_memory) RefuseCutName(tally.plan->schema, job.Names("by"));
  const Json estimate = EstimateShares(tally, job.Names("by"));
  result.figures = {estimate, EstimateText(estimate)};
  if (job.On("json")) return;
  result.closing = fmt::format("Shares of {}, with 95% intervals.\n",
                               CountedUnits(tally.rows(), tally.plan->unit()));
}

}  // namespace twofold

#include "steps/domains/find_domains.h"

#include <algorithm>
#include <map>

#include "steps/domains/hints.h"
#include "steps/domains/value_list.h"

namespace twofold {
namespace {

// Shares of one column's budget. A cheap first look finds all values of most columns. What that
// saves goes to the columns that it leaves unfinished.
constexpr double kFirstLook = 0.06;
constexpr double kKindsShare = 0.14;
constexpr double kAllRounds = 0.5;
constexpr double kMostLater = 1;
static_assert(kAllRounds <= ColumnCounts::kMostShare);

/// A value must have about so many deviations of the noise to be found.
constexpr double kThresholdDeviations = 7;

/// Returns the share that it spent.
double LookFirst(ColumnCounts& counts, size_t c, double people, Findings& findings) {
  // Among few people, a cheap look would find nothing.
  const bool worthwhile = 2 * kThresholdDeviations * counts.Deviation(kFirstLook) < people;
  ColumnCounts::Values values;
  if (worthwhile) values = counts.AskValues(c, {}, kFirstLook);
  findings.common = std::move(values.common);
  const double share = kKindsShare + (worthwhile ? 0 : kFirstLook);
  findings.rare = counts.AskKinds(c, findings.common, share);
  for (size_t v = 0; v < findings.common.size(); ++v)
    findings.common[v].count.Refine(findings.rare[kCellKinds + v]);
  findings.rare.resize(kCellKinds);
  if (worthwhile) findings.missing().Refine(values.missing);
  return kKindsShare + kFirstLook + ChooseScale(counts, c, findings);
}

/// How much of the later rounds a column needs, beside the others.
double NeedOf(const Findings& findings) {
  if (findings.scale) return findings.scale->type == ColumnType::kTimestamp ? 1.5 : 1;
  return findings.Rare().people > 0 || findings.common.empty() ? 1 : 0;
}

void LookAgain(ColumnCounts& counts, size_t c, double share, Findings& findings) {
  if (!findings.scale) {
    // Exact counts have shown all that there is.
    if (counts.Deviation(share) == 0) return;
    // Noise alone must not give a column a value for rare cells, so a doubtful sign is checked.
    if (!findings.common.empty() && !findings.Rare().Exceeds(4)) {
      share /= 2;
      const std::vector<Count> again = counts.AskKinds(c, findings.common, share);
      for (size_t k = 0; k < kCellKinds; ++k) findings.rare[k].Refine(again[k]);
      for (size_t v = 0; v < findings.common.size(); ++v)
        findings.common[v].count.Refine(again[kCellKinds + v]);
      if (findings.Rare().people == 0) return;
    }
    const ColumnCounts::Values values = counts.AskValues(c, findings.common, share);
    findings.missing().Refine(values.missing);
    for (const CommonValue& value : values.common) {
      findings.rare[static_cast<size_t>(value.kind)] += {-value.count.people, value.count.variance};
      findings.common.push_back(value);
    }
    return;
  }
  Scale scale = *findings.scale;
  if (scale.type == ColumnType::kTimestamp) {
    findings.clock = FindBins(counts, c, {ColumnType::kTime}, {}, share / 2);
    scale.type = ColumnType::kDate;
  }
  findings.bins = FindBins(counts, c, scale, findings.common, share);
  if (findings.bins) findings.missing().Refine(findings.bins->missing);
}

/// Whether a column's values are two capitals each, among which "NA" is a place.
bool HoldsPlaceCodes(const Findings& findings) {
  const auto is_code = [](const CommonValue& value) {
    return value.text.size() == 2 &&
           std::ranges::all_of(value.text, [](char c) { return c >= 'A' && c <= 'Z'; });
  };
  return findings.common.size() > 3 && std::ranges::all_of(findings.common, is_code);
}

/// The usual spelling of missing that the columns use most, unless they have empty cells. A release
/// writes only one, so the other spellings stay values, which keeps each as it was.
std::optional<std::string> ChooseMissing(std::span<Findings> all) {
  std::map<std::string, double> people;
  for (Findings& findings : all) {
    if (findings.missing().Exceeds(3.5)) return std::nullopt;
    for (const auto& [text, kind, count] : findings.common) {
      const bool may_be_value =
          text == "-" || text == "." || text == "Na" || (text == "NA" && HoldsPlaceCodes(findings));
      if (IsBlank(text) && !findings.open->labelled && (findings.bins || !may_be_value))
        people[text] += count.people;
    }
  }
  if (people.empty()) return std::nullopt;
  std::string chosen =
      std::ranges::max_element(people, {}, [](auto& blank) { return blank.second; })->first;
  for (Findings& findings : all) {
    const auto found = std::ranges::find(findings.common, chosen, &CommonValue::text);
    if (found == findings.common.end()) continue;
    findings.missing() += findings.spelled_missing = found->count;
    findings.common.erase(found);
  }
  return chosen;
}

}  // namespace

Domains FindDomains(ColumnCounts& counts, std::span<const OpenColumn> open,
                    const DomainOptions& options) {
  std::vector<Findings> all(open.size());
  double left = kAllRounds * static_cast<double>(open.size());
  double needs = 0;
  for (size_t c = 0; c < all.size(); ++c) {
    all[c].open = &open[c];
    left -= LookFirst(counts, c, static_cast<double>(options.people), all[c]);
    needs += NeedOf(all[c]);
  }
  for (size_t c = 0; c < all.size(); ++c) {
    if (NeedOf(all[c]) > 0) LookAgain(counts, c, std::min(left / needs, kMostLater), all[c]);
  }
  DomainOptions chosen = options;
  if (options.choose_missing && options.missing.empty()) {
    if (const std::optional<std::string> blank = ChooseMissing(all)) chosen.missing = {*blank};
  }
  Domains domains{.missing = chosen.missing};
  for (Findings& findings : all) domains.columns.push_back(MakeDomain(std::move(findings), chosen));
  return domains;
}

}  // namespace twofold

#include "inspect/evaluate/report_opening.h"

#include "base/json.h"
#include "base/names.h"
#include "inspect/evaluate/changed_values.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/page.h"

namespace twofold {
namespace {

/// The first few of `items`, and the rest on request.
Html FewAndRest(const std::vector<Html>& items, size_t few, std::string_view noun) {
  if (items.size() <= few + 1) return Bullets(items);
  const auto cut = items.begin() + static_cast<std::ptrdiff_t>(few);
  return Bullets({items.begin(), cut}) +
         Fold(Counted(items.size() - few, fmt::format("more {}", noun)),
              Bullets({cut, items.end()}));
}

Html Changes(const Json& evaluation) {
  constexpr size_t kMostListed = 500;
  std::vector<Html> items;
  for (const Json& changed : evaluation.at("changed_values")) {
    if (items.size() < kMostListed) items.push_back(Label(DescribeChange(changed) + "."));
  }
  const std::string stated = evaluation.value("receipt_lost_values", "");
  if (items.empty() && stated.empty()) return {};
  return Section(
      "Values that were lost, halved or doubled",
      FewAndRest(items, 3, "value") +
          (stated.empty() ? Html() : Element("p", Label("The receipt says: " + stated))));
}

Html WhatWouldHelp(const Json& remedies) {
  std::vector<Html> items;
  for (const Json& one : remedies) {
    items.push_back(Element("strong", Label(DescribeFault(one))) + " " +
                    Label(one.at("remedy").get<std::string>()));
  }
  return items.empty() ? Html() : Section("The worst, and what would help", Bullets(items));
}

}  // namespace

Html ReportOpening(const Json& evaluation, std::string_view subject) {
  Html html = Element("h1", "Is this release fit to publish?");
  if (const Json& danger = evaluation.at("danger"); !danger.is_null()) {
    html += Element("div", {{"class", "danger"}, {"role", "alert"}},
                    Statement(danger.get<std::string>()));
  }
  html += Styled("div", "conclusion", Statement(evaluation.at("fitness").get<std::string>()));
  if (const std::string unlisted = DescribeUnlisted(evaluation); !unlisted.empty())
    html += Styled("div", "caution", Statement(unlisted));
  html += Changes(evaluation) + WhatWouldHelp(evaluation.at("remedies"));
  if (const std::string kind = DescribeTooKind(evaluation); !kind.empty())
    html += Styled("div", "caution", Statement(kind));
  Html about = Label(subject);
  if (evaluation.contains("released_rows")) {
    about += fmt::format(" The release has {} and {}, and the original {}.",
                         Counted(evaluation["released_rows"], "row"),
                         Counted(evaluation.at("columns").size(), "column"),
                         Counted(evaluation.at("original_rows"), "row"));
  }
  return Styled("div", "opening", html + Styled("p", "quiet", about));
}

}  // namespace twofold

#include "inspect/evaluate/link_panels.h"

#include <numeric>

#include "base/json.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/numbers.h"

namespace twofold {
namespace {

LinkPanel TablesPanel(const Json& evaluation) {
  LinkPanel panel{"Each table", {{"", "original rows", "released rows"}}};
  for (const Json& table : evaluation.at("tables")) {
    panel.rows.push_back({table.at("name").get<std::string>(), Grouped(table.at("original_rows")),
                          Grouped(table.at("released_rows"))});
  }
  return panel;
}

LinkPanel ErrorsPanel(const Json& evaluation) {
  LinkPanel panel{"", {{"tvd of", "release", "resampled", "shuffled"}}};
  for (const Json& table : evaluation.at("tables")) {
    for (const auto& [what, key] : {std::pair("a column", "tvd1"), std::pair("a pair", "tvd2")}) {
      if (table.at(key).is_null()) continue;
      std::vector<std::string>& row = panel.rows.emplace_back(WithYardsticks(table, key));
      row.insert(row.begin(), fmt::format("{} of {}", what, table["name"].get<std::string>()));
    }
  }
  return panel;
}

LinkPanel JoinPanel(const Json& link) {
  LinkPanel panel{fmt::format("{} of {}", link.at("child").get<std::string>(),
                              link.at("parent").get<std::string>()),
                  {{"tvd of", "release", "resampled", "shuffled"}}};
  for (const auto& [name, key] :
       {std::pair("children per parent", "tvd_children"),
        std::pair("parent's column with child's column", "tvd_join"),
        std::pair("number of children with child's column", "tvd_children_join"),
        std::pair("first child's column", "tvd_first"),
        std::pair("child's column with that of the child before", "tvd_next")}) {
    std::vector<std::string>& row = panel.rows.emplace_back(WithYardsticks(link, key));
    row.insert(row.begin(), name);
  }
  return panel;
}

LinkPanel ChildrenPanel(const Json& children) {
  LinkPanel panel{"", {{"parents with", "original", "release"}}};
  const std::vector<int64_t> edges = children.at("bins");
  const auto share = [&](const char* side, size_t bin) {
    const std::vector<double> counts = children.at(side);
    return Percent(counts[bin] / std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0)));
  };
  for (size_t bin = 0; bin + 1 < edges.size(); ++bin) {
    std::string label = std::to_string(edges[bin]);
    if (bin + 2 == edges.size()) {
      label += " or more";
    } else if (edges[bin + 1] > edges[bin] + 1) {
      label += fmt::format(" to {}", edges[bin + 1] - 1);
    }
    panel.rows.push_back({label, share("original", bin), share("released", bin)});
  }
  return panel;
}

}  // namespace

std::vector<LinkPanel> LinkPanels(const Json& evaluation) {
  if (!evaluation.contains("links")) return {};
  std::vector<LinkPanel> panels = {TablesPanel(evaluation), ErrorsPanel(evaluation)};
  for (const Json& link : evaluation["links"]) {
    panels.push_back(JoinPanel(link));
    panels.push_back(ChildrenPanel(link.at("children")));
  }
  return panels;
}

}  // namespace twofold

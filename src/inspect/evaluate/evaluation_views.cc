#include <numeric>

#include "base/json.h"
#include "inspect/evaluate/evaluate_linked.h"
#include "inspect/evaluate/wording.h"
#include "output/pages/numbers.h"
#include "output/pages/page.h"
#include "output/pages/plain_text.h"

namespace twofold {
namespace {

constexpr std::string_view kLinkNotice =
    "A tvd is the share of rows that would have to change: 0 is perfect. Shuffled is the original "
    "with each column of the child shuffled: all relations across the join lost.";

/// A titled table of text whose first column is a name, and whose others are numbers.
struct Panel {
  std::string title;
  TextRows rows;
};

Panel TablesPanel(const Json& evaluation) {
  Panel panel{"Each table", {{"", "original rows", "released rows", "tvd1", "tvd2"}}};
  for (const Json& table : evaluation.at("tables")) {
    panel.rows.push_back({table.at("name").get<std::string>(), Grouped(table.at("original_rows")),
                          Grouped(table.at("released_rows")), Figure(table.at("tvd1")),
                          Figure(table.at("tvd2"))});
  }
  return panel;
}

Panel JoinPanel(const Json& link) {
  Panel panel{fmt::format("{} of {}", link.at("child").get<std::string>(),
                          link.at("parent").get<std::string>()),
              {{"tvd of", "release", "shuffled"},
               {"children per parent", Figure(link.at("tvd_children")), ""}}};
  const auto add = [&](const char* name, const char* key) {
    panel.rows.push_back({name, Figure(link.at(key)), Figure(link.at("shuffled").at(key))});
  };
  add("parent's column with child's column", "tvd_join");
  add("number of children with child's column", "tvd_children_join");
  return panel;
}

Panel ChildrenPanel(const Json& children) {
  Panel panel{"", {{"parents with", "original", "release"}}};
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

std::vector<Panel> Panels(const Json& evaluation) {
  std::vector<Panel> panels = {TablesPanel(evaluation)};
  for (const Json& link : evaluation.at("links")) {
    panels.push_back(JoinPanel(link));
    panels.push_back(ChildrenPanel(link.at("children")));
  }
  return panels;
}

}  // namespace

std::string LinkedEvaluationText(const Json& evaluation) {
  std::string text = Wrapped(fmt::format("PRIVATE. {}", kPrivateNotice));
  for (const auto& [title, rows] : Panels(evaluation)) {
    if (!title.empty()) text += fmt::format("\n{}\n", Printable(title));
    for (const std::vector<std::string>& row : rows) {
      std::string line = fmt::format("  {:<{}}", Printable(row[0]), row.size() > 3 ? 20 : 48);
      for (size_t c = 1; c < row.size(); ++c) line += fmt::format("{:>14}", row[c]);
      text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
  }
  return text + "\n" + Wrapped(kLinkNotice);
}

std::string LinkedEvaluationPage(const Json& evaluation) {
  Html body = Styled("p", "banner", Element("strong", "PRIVATE. ") + kPrivateNotice);
  body += Element("h1", "How close are the released tables to the original?");
  body += Styled("p", "quiet", kLinkNotice);
  for (const auto& [title, text] : Panels(evaluation)) {
    std::vector<Row> rows;
    for (size_t r = 1; r < text.size(); ++r) rows.emplace_back(text[r].begin(), text[r].end());
    const Html table = Table("t" + std::string(text[0].size() - 1, 'n'),
                             Row(text[0].begin(), text[0].end()), rows);
    body += title.empty() ? table : Section(title, table);
  }
  return Page("PRIVATE: evaluation of a release", body);
}

}  // namespace twofold

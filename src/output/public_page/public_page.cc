#include "output/public_page/public_page.h"

#include "base/json.h"
#include "output/pages/page.h"
#include "output/public_page/analysis.h"
#include "output/public_page/grade_map.h"
#include "output/public_page/guarantee.h"
#include "output/public_page/method.h"
#include "output/public_page/share_cards.h"

namespace twofold {
namespace {

/// The first screen, from which a reader can decide whether the table will do.
Html Opening(const PageWords& say, const std::string& file, const std::string& title) {
  const Json& receipt = say.receipt();
  Html html = Element("h1", Label(title));
  if (receipt.contains("description")) html += Element("p", LabelOf(receipt["description"]));
  Html what = say(receipt.at("unit") == "person" ? "what" : "what_units",
                  {{"file", file.empty() ? say("this_table") : Label(file)},
                   {"count", say.Count(receipt.at("rows"))},
                   {"unit", say.Unit()}});
  if (const std::vector<Html> weights = say.ColumnsWith("weight", true); !weights.empty())
    what += " " + Element("strong", say("weight", {{"weight", say.List(weights)}}));
  return Styled("div", "opening", html + Element("p", what) + StateGuarantee(say) + StateUses(say));
}

}  // namespace

std::string PublicPage(const Json& receipt, const Tally& tally, const TableCounts& counts,
                       const PublishedFiles& files, const Language& language) {
  const PageWords say(receipt, language);
  const std::string title = receipt.value(
      "title", say.Plain(files.table.empty() ? "about_release" : "about", {{"file", files.table}}));
  Html body = Opening(say, files.table, title);
  body += Section(say("measured"), GradeMap(say));
  body += Section(say("analysis"), ExplainAnalysis(say, files));
  body += Section(say("the_guarantee"), ExplainGuarantee(say));
  body += Section(say("method"), ExplainMethod(say));
  body += Section(say("each_column"), ShareCards(say, tally, counts));
  return Page({.title = title,
               .footer = say("written_by", {{"version", LabelOf(receipt.at("version"))}}),
               .language = language.tag(),
               .direction = language.direction()},
              body);
}

}  // namespace twofold

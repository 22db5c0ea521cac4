#include "output/pages/page.h"

#include <fmt/format.h>

#include "twofold/version.h"

namespace twofold {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.5rem; max-width: 64rem; background: #fff; color: #1b1f24;
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.8rem; margin: 1rem 0; }
h2 { font-size: 1.25rem; margin: 2rem 0 .5rem; border-bottom: 1px solid #c9ced6; }
h3 { font-size: 1rem; margin: 0 0 .2rem; }
h2, h3, h2 + p { break-after: avoid; }
p, li { max-width: 50rem; }
p { margin: .5rem 0; }
ul { margin: .3rem 0; padding-left: 1.2rem; }
li { margin: .3rem 0; }
.quiet, footer, figcaption { color: #525a65; font-size: .87rem; }
footer { margin-top: 2rem; }
.banner, .caution { max-width: none; padding: .5rem .8rem; border-left: 6px solid #d55e00;
                    background: #fdf0e5; }
.banner { border: 2px solid #d55e00; margin: 0; }
.tiles { display: flex; flex-wrap: wrap; gap: .8rem; margin: 1rem 0; }
.tiles div { flex: 1 1 9rem; padding: .6rem .9rem; background: #f1f4f8; border-radius: 6px; }
.tiles b { display: block; font-size: 1.6rem; line-height: 1.25; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .6rem; text-align: left; border-bottom: 1px solid #e3e6eb; }
th { color: #525a65; font-size: .87rem; vertical-align: bottom; }
th:first-child, td:first-child { padding-left: 0; }
td.t { overflow-wrap: anywhere; min-width: 6rem; }
.n { text-align: right; }
td.n { white-space: nowrap; }
.wide .c ~ .n, .cards .n { width: 1%; }
.cards td.c { width: 28%; }
td.c { width: 36%; min-width: 6rem; }
td svg { display: block; width: 100%; overflow: visible; }
.wide table, .cards table { width: 100%; }
.cards { columns: 2 21rem; column-gap: 2.5rem; }
.cards article { padding: .7rem 0; break-inside: avoid; }
.cards table { font-size: .85rem; }
.cards td { padding-block: .1rem; }
.cards p { margin: 0 0 .2rem; }
.side { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; }
.side > * { flex: 1 1 18rem; min-width: 0; }
figure { margin: .6rem 0; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; }
tr, .tiles { break-inside: avoid; }
@media print {
  body { padding: 0; font-size: 10pt; }
  .scroll { overflow: visible; }
  .cards { columns: 2; }
  .side > * { flex-basis: 12rem; }
}
)css";

}  // namespace

std::string Page(std::string_view title, const Html& body) {
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
{}
<style>{}</style>
</head>
<body>
{}
<footer>Written by twofold {}.</footer>
</body>
</html>
)",
      Element("title", title).markup(), kStyle, Element("main", body).markup(), Version());
}

Html Section(std::string_view title, const Html& content) {
  return Element("section", Element("h2", title) + content);
}

Html Statement(std::string_view paragraph) {
  const size_t stop = paragraph.find(". ");
  const size_t end = stop == std::string_view::npos ? paragraph.size() : stop + 1;
  return Element("p", Element("strong", paragraph.substr(0, end)) + paragraph.substr(end));
}

Html Label(std::string_view text) { return Element("bdi", text); }

Html Table(std::string_view kinds, const Row& headings, const std::vector<Row>& rows) {
  const auto line = [kinds](Tag tag, const Row& row) {
    Html cells;
    for (size_t c = 0; c < row.size(); ++c) cells += Styled(tag, kinds.substr(c, 1), row[c]);
    return Element("tr", cells);
  };
  Html body;
  for (const Row& row : rows) body += line("td", row);
  const Html head = headings.empty() ? Html() : Element("thead", line("th", headings));
  return Styled("div", "scroll", Element("table", head + Element("tbody", body)));
}

Html Tiles(const std::vector<std::pair<std::string, std::string>>& figures) {
  Html tiles;
  for (const auto& [value, caption] : figures) {
    tiles += Element("div", Element("b", value) + Styled("span", "quiet", caption));
  }
  return Styled("div", "tiles", tiles);
}

}  // namespace twofold

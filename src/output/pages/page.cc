#include "output/pages/page.h"

#include <fmt/format.h>

#include <algorithm>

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
.conclusion { padding: .3rem .9rem; background: #f1f4f8; border-radius: 6px; font-size: 1.1em; }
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
pre { margin: .5rem 0; padding: .5rem .7rem; background: #f1f4f8; font-size: .85rem;
      white-space: pre-wrap; }
pre code { display: block; }
pre, code, h1, h3, bdi { overflow-wrap: anywhere; }
.stairs { font-size: .85rem; line-height: 1.75; }
.stairs div, .key { display: flex; }
.stairs i, .key i { flex: none; font-style: normal; text-align: center; white-space: nowrap; }
.stairs i { width: min(26px, (100% - 7rem) / var(--n)); font-size: .9em; align-content: center;
            border: solid #fff; border-width: 0 1px 1px 0; }
.stairs span { min-width: 0; padding-left: .3em; line-height: 1.2; align-self: center; }
.stairs div { min-height: 1.85em; }
.most { font-size: .75rem; }
.most div { min-height: 1.25em; }
.most i { max-width: 16px; }
.key { gap: .5rem; margin: .25rem 0; }
.key i { width: 1.5em; height: 1.5em; }
tr, li, .tiles, .stairs div { break-inside: avoid; }
@media screen and (max-width: 40rem) {
  body { padding: 1rem; }
  table { font-size: .8rem; }
  th { font-size: .72rem; }
  th, td { padding-inline: .25rem; }
  td.t { min-width: 4.5rem; }
  td.c { min-width: 3rem; }
  .wide .c { display: none; }
  .many i { font-size: 0; }
  .most i { border-right-width: 0; }
}
@media print {
  body { padding: 0; font-size: 10pt; }
  /* The head of a table is repeated on every sheet. */
  .headed { display: table; table-layout: fixed; width: 100%; }
  .headed > header { display: table-header-group; break-inside: avoid; }
  .headed > header p { margin-bottom: .6rem; }
  .scroll { overflow: visible; }
  .cards { columns: 2; }
  .cards table { font-size: 8.5pt; }
  .cards :is(th, td) { padding-inline: .25rem; }
  .cards td.c { min-width: 3rem; width: 22%; }
  .side > * { flex-basis: 12rem; }
}
)css";

Html Footer() { return Element("footer", fmt::format("Written by twofold {}.", Version())); }

std::string WholePage(std::string_view title, const Html& body) {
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
</body>
</html>
)",
      Element("title", title).markup(), kStyle, body.markup());
}

}  // namespace

std::string Page(std::string_view title, const Html& body) {
  return WholePage(title, Element("main", body) + Footer());
}

std::string BannerPage(std::string_view title, const Html& banner, const Html& body) {
  return WholePage(title, Styled("div", "headed",
                                 Element("header", Styled("p", "banner", banner)) +
                                     Element("div", Element("main", body) + Footer())));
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

Html Labels(const std::vector<std::string>& texts, size_t most) {
  const size_t shown = texts.size() > most ? most - 1 : texts.size();
  Html list;
  for (size_t i = 0; i < shown; ++i)
    list += (i == 0 ? "" : i + 1 == texts.size() ? " and " : ", ") + Label(texts[i]);
  return shown < texts.size() ? list + fmt::format(" and {} more", texts.size() - shown) : list;
}

Html Listing(std::string_view text) {
  Html lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines += Element("code", line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return Element("pre", lines);
}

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

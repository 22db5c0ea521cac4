#include "output/pages/page.h"

#include <fmt/format.h>

#include <algorithm>

namespace twofold {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.5rem; max-width: 64rem; background: #fff; color: #1b1f24;
       font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.8rem; line-height: 1.2; margin: 1rem 0 .6rem; }
h2 { font-size: 1.25rem; margin: 2rem 0 .5rem; border-bottom: 1px solid #c9ced6; }
h3 { font-size: 1rem; margin: 0 0 .2rem; }
h2, h3, h2 + p { break-after: avoid; }
p, li { max-width: 50rem; }
p { margin: .5rem 0; }
ul { margin: .3rem 0; padding-inline-start: 1.2rem; }
li { margin: .3rem 0; }
.quiet, footer, figcaption { color: #525a65; font-size: .87rem; }
td .quiet { font-size: .87em; }
footer { margin-top: 2rem; }
.banner, .caution { max-width: none; padding: .5rem .8rem; background: #fdf0e5;
                    border-inline-start: 6px solid #d55e00; }
.banner { border: 2px solid #d55e00; margin: 0; }
.danger { max-width: none; padding: .6rem .9rem; border: 3px solid #a3190f; border-radius: 6px;
          background: #fdecea; font-size: 1.1em; }
.conclusion, blockquote { margin: .6rem 0; padding: .3rem .9rem; background: #f1f4f8;
                          border-radius: 6px; }
.opening h2 { font-size: 1.05rem; margin: .7rem 0 .2rem; }
summary { padding: .4rem 0; color: #0b5394; cursor: pointer; }
:focus-visible { outline: 3px solid #0b5394; outline-offset: 2px; }
.finder { min-width: 0; margin: 1rem 0; border: 1px solid #c9ced6; border-radius: 6px; }
.finder legend { font-weight: bold; }
.finder select { display: block; width: 100%; padding: .4rem; font: inherit; }
.found div, .found p { display: none; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .6rem; text-align: start; border-bottom: 1px solid #e3e6eb; }
th { color: #525a65; font-size: .87rem; vertical-align: bottom; }
th:first-child, td:first-child { padding-inline-start: 0; }
td.t { overflow-wrap: anywhere; min-width: 6rem; }
.n { text-align: end; }
td.n { white-space: nowrap; }
[dir=rtl] td > svg { transform: scaleX(-1); }
.wide .c ~ .n, .cards .n { width: 1%; }
.cards td.c { width: 28%; min-width: 1.5rem; }
.cards td.t { min-width: 3rem; }
td.c { width: 36%; min-width: 6rem; }
td svg { display: block; width: 100%; overflow: visible; }
.wide table, .cards table { width: 100%; }
.cards { columns: 2 21rem; column-gap: 2.5rem; }
.cards article { padding: .7rem 0; break-inside: avoid; }
.cards table { font-size: .85rem; }
.cards td { padding-block: .1rem; }
.cards :is(th, td) { padding-inline: .3rem; }
.cards p { margin: 0 0 .2rem; }
.side { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; }
.side > * { flex: 1 1 18rem; min-width: 0; }
figure { margin: .6rem 0; break-inside: avoid; }
figure svg { display: block; max-width: 100%; height: auto; }
pre { margin: .5rem 0; padding: .5rem .7rem; background: #f1f4f8; font-size: .85rem;
      white-space: pre-wrap; direction: ltr; break-inside: avoid; }
pre code { display: block; }
pre, code, h1, h3, bdi, li { overflow-wrap: anywhere; }
.stairs { font-size: .85rem; line-height: 1.75; }
.stairs div, .key { display: flex; }
.stairs i, .key i { flex: none; font-style: normal; text-align: center; white-space: nowrap; }
.stairs i { width: min(26px, (100% - 7rem) / var(--n)); font-size: .9em; align-content: center;
            border: solid #fff; border-width: 0 1px 1px 0; }
.stairs span { min-width: 0; padding-inline-start: .3em; line-height: 1.2; align-self: center; }
.stairs div { min-height: 1.85em; }
.key { gap: .5rem; margin: .25rem 0; }
.key i { width: 1.5em; height: 1.5em; }
tr, li, .stairs div, .caution, .danger, .conclusion { break-inside: avoid; }
@media screen and (max-width: 40rem) {
  body { padding: .6rem .9rem; font-size: 14px; line-height: 1.4; }
  h1 { font-size: 1.35rem; margin: .5rem 0; }
  li { margin: .2rem 0; }
  .side { row-gap: 0; }
  table { font-size: .8rem; }
  th { font-size: .72rem; font-weight: 500; }
  th, td { padding-inline: .25rem; }
  td.t { min-width: 4.5rem; }
  td.c { min-width: 3rem; }
  .wide .c { display: none; }
  .many i { font-size: 8px; letter-spacing: -.5px; }
  .many div { min-height: 1.4em; }
}
@media print {
  body { padding: 0; font-size: 10pt; }
  /* The head of a table is repeated on every sheet. */
  .headed { display: table; table-layout: fixed; width: 100%; }
  .headed > header { display: table-header-group; break-inside: avoid; }
  .headed > header p { margin-bottom: .6rem; }
  .scroll { overflow: visible; }
  /* Paper does not scroll, so every table gives way to its width. */
  table { font-size: 9pt; }
  th, td { padding-inline: .3rem; }
  td.t { min-width: 4rem; }
  td.c { min-width: 3rem; }
  .finder { display: none; }
  .stairs { font-size: 8pt; line-height: 1.5; }
  .stairs div { min-height: 1.5em; }
  details::details-content { content-visibility: visible; }
  summary { color: inherit; font-weight: bold; list-style: none; break-after: avoid; }
  .cards { columns: 2 18rem; column-gap: 1.5rem; }
  .cards table { font-size: 8.5pt; }
  .cards td.c { width: 22%; }
  .cards th { font-size: 7.5pt; }
  .side > * { flex-basis: 12rem; }
}
)css";

}  // namespace

std::string Page(const PageFrame& frame, const Html& body) {
  Html whole = Element("main", body) + Element("footer", frame.footer);
  if (!frame.banner.markup().empty()) {
    whole = Styled("div", "headed",
                   Element("header", Styled("p", "banner", frame.banner)) + Element("div", whole));
  }
  return fmt::format(
      R"(<!DOCTYPE html>
<html{}{}>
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
      Attribute("lang", frame.language).markup, Attribute("dir", frame.direction).markup,
      Element("title", frame.title).markup(), kStyle, whole.markup());
}

Html Section(const Html& title, const Html& content) {
  return Element("section", Element("h2", title) + content);
}

Html Fold(const Html& summary, const Html& content) {
  return Element("details", Element("summary", summary) + content);
}

Html Bullets(const std::vector<Html>& items) {
  Html list;
  for (const Html& item : items) list += Element("li", item);
  return Element("ul", list);
}

Html Statement(std::string_view paragraph) {
  const size_t stop = paragraph.find(". ");
  const size_t end = stop == std::string_view::npos ? paragraph.size() : stop + 1;
  return Element("p", Element("strong", paragraph.substr(0, end)) + paragraph.substr(end));
}

Html Label(std::string_view text) { return Element("bdi", text); }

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

}  // namespace twofold

// The bins of a column of numbers, dates or times.

import { chips, section, settings, signButton, textBox, textForm } from "./controls.js";
import { countCell, countHead } from "./counts.js";
import { histogramChart } from "./histogram.js";
import { at, edit } from "./schema.js";
import { unlistedCells } from "./values.js";
import { h } from "./view.js";
import { counted, listOf } from "./words.js";

/** @import { ColumnEntry } from "./schema.js" */
/** @import { Json } from "./server.js" */

/**
 * @param {ColumnEntry} column
 * @param {Json} histogram
 */
export function binsEditor({ path }, histogram) {
  const { bins, special, since, nullable } = at(path);
  const edges = listOf(bins).map(String);
  const codes = listOf(special).map(String);
  /**
   * @param {string | undefined} from Undefined adds an edge.
   * @param {string | undefined} to Undefined removes one.
   */
  const moveEdge = (from, to) => edit({ edit: "edge", path, from, to });
  const rows = edges.map((edge, i) =>
    h(
      "tr",
      { key: edge },
      h(
        "td.edge",
        {},
        textBox({ value: edge, "aria-label": `Edge ${edge}` }, (to) =>
          moveEdge(edge, to || undefined),
        ),
      ),
      h(
        "td.quiet",
        {},
        i + 1 < edges.length ? `to below ${edges[i + 1]}` : "is where the last bin ends",
      ),
      countCell(i + 1 < edges.length ? histogram?.codes[i] : undefined, histogram),
      h(
        "td.tools",
        {},
        signButton(
          "×",
          `Remove the edge ${edge}`,
          () => moveEdge(edge, undefined),
          edges.length <= 2,
        ),
      ),
    ),
  );
  const head = [h("th", { scope: "col", colspan: 2 }, "From"), countHead(histogram), h("td")];
  /** @type {[string, string][]} */
  const choices = codes.map((code) => [code, `The code ${code}`]);
  if (nullable) choices.push(["", "Missing"]);
  if (edges.includes(String(at(path).other)))
    choices.push([String(at(path).other), `The bin from ${at(path).other}`]);
  return [
    section(
      "Bins",
      h(
        "p.quiet",
        {},
        since
          ? `The bins are of the time since “${since}”.`
          : "Drag an edge, or click to add one. Fewer bins are more accurate. Widen the outer edges to what could occur.",
      ),
      h("div", {}, histogram?.chart && histogramChart(histogram.chart, moveEdge)),
      histogram?.outside > 0 &&
        h(
          "p.quiet",
          {},
          `Beyond the outer edges: ${counted(histogram.outside, "row")}. Each counts in the nearest bin.`,
        ),
      h("table.list", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows)),
      textForm("Another edge", "Add", (to) => moveEdge(undefined, to)),
    ),
    settings(
      "Special codes",
      chips(codes, (place) => edit({ edit: "remove", path, value: codes[place] })),
      textForm("A code that is no amount, such as -9", "Add", (value) =>
        edit({ edit: "add", path, value }),
      ),
    ),
    (histogram?.unlisted_rows > 0 || at(path).other !== undefined) &&
      unlistedCells(path, histogram, choices),
  ];
}

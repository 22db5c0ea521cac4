// The values of a column: naming, merging and ordering them.

import {
  button,
  field,
  form,
  menu,
  plainChoices,
  section,
  settings,
  signButton,
  textBox,
  textForm,
} from "./controls.js";
import { countCell, countHead } from "./counts.js";
import { at, edit } from "./schema.js";
import { h, redraw } from "./view.js";
import { counted, listOf } from "./words.js";

/** @import { ColumnEntry, Path } from "./schema.js" */
/** @import { Json } from "./server.js" */

const PAGE = 50;

/** What is ticked, and how many values are shown, in the column at `path`. */
let state = { path: "", ticked: new Set(), shown: PAGE };

/** @param {Json} entry An entry of `merge`. */
const mergedInWords = (entry) =>
  typeof entry !== "object"
    ? entry
    : entry.prefix
      ? `${entry.prefix}…`
      : `${entry.from ?? ""} up to ${entry.below ?? "any"}`;

/**
 * @param {Path} path
 * @param {string} value
 * @param {number} place
 * @param {Json} histogram
 */
function valueRow(path, value, place, histogram) {
  const { merge = {}, codes, values } = at(path);
  const merged = Object.hasOwn(merge, value) ? listOf(merge[value]).map(mergedInWords) : [];
  const toggle = () => {
    if (!state.ticked.delete(value)) state.ticked.add(value);
    redraw();
  };
  const rename = (/** @type {string} */ into) =>
    into && edit({ edit: "merge", path, values: [value], into });
  const move = (/** @type {number} */ by) => () => edit({ edit: "move", path, value, by });
  const count = histogram?.codes.find((/** @type {Json} */ code) => code.name === value);
  return h(
    "tr",
    { key: value },
    h(
      "td.narrow",
      {},
      h("input", {
        type: "checkbox",
        autocomplete: "off",
        checked: state.ticked.has(value),
        onchange: toggle,
        "aria-label": `Select ${value}`,
      }),
    ),
    h(
      "td",
      {},
      textBox({ value, class: "bare", dir: "auto", "aria-label": `Name of ${value}` }, rename),
      merged.length > 0 && h("span.hint", {}, `Includes ${merged.join(", ")}`),
    ),
    codes && h("td.narrow.quiet", {}, String(listOf(codes)[place] ?? "")),
    countCell(count, histogram),
    h(
      "td.tools",
      {},
      signButton("↑", `Move ${value} up`, move(-1), place === 0),
      signButton("↓", `Move ${value} down`, move(1), place === values.length - 1),
      signButton(
        "×",
        `Remove ${value}`,
        () => edit({ edit: "remove", path, value }),
        values.length === 1,
      ),
    ),
  );
}

/**
 * @param {Path} path
 * @param {string[]} values
 */
function mergeForm(path, values) {
  const ticked = values.filter((value) => state.ticked.has(value));
  if (ticked.length < 2)
    return h(
      "p.hint",
      {},
      "Click a value to rename it, or tick several to merge them. Fewer values are more accurate.",
    );
  const box = textBox({ name: "into", placeholder: ticked[0] });
  return form(field(`Merge these ${ticked.length} values into`, box), "Merge", (given) => {
    state.ticked.clear();
    const into = String(given.get("into")).trim() || ticked[0];
    edit({ edit: "merge", path, values: ticked, into });
  });
}

/**
 * @param {Json} histogram
 * @param {string} title
 * @param {(cell: string) => import("./view.js").Child} tools
 */
const cellTable = (histogram, title, tools) =>
  h(
    "table.list",
    { key: "unlisted" },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, title), countHead(histogram), h("td"))),
    h(
      "tbody",
      {},
      histogram.unlisted.map((/** @type {Json} */ cell) =>
        h(
          "tr",
          { key: cell.name },
          h("td", { dir: "auto" }, cell.name),
          countCell(cell, histogram),
          h("td.tools", {}, tools(cell.name)),
        ),
      ),
    ),
  );

/** @param {Json} histogram Shows what a column without a list holds. */
export const commonCells = (histogram) =>
  histogram?.codes.length === 0 &&
  histogram.unlisted.length > 0 &&
  section(
    "What it holds",
    cellTable(histogram, "Commonest cells", () => ""),
  );

/**
 * The cells that fit no value or bin, and what becomes of them.
 * @param {Path} path
 * @param {Json} histogram
 * @param {[string, string][]} choices What they may count as.
 */
export function unlistedCells(path, histogram, choices) {
  const { other } = at(path);
  const rows = histogram?.unlisted_rows ?? 0;
  const chosen = choices.findIndex(([value]) => other !== undefined && value === String(other));
  const choose = (/** @type {string} */ place) =>
    edit({ edit: "other", path, value: choices[+place]?.[0] ?? null });
  /** @type {[string, string][]} */
  const numbered = choices.map(([, words], place) => [String(place), words]);
  const add = (/** @type {string} */ value) =>
    button("List it", () => edit({ edit: "list", path, value }), {
      class: "link",
      "aria-label": `List ${value}`,
    });
  return settings(
    "Unlisted cells",
    rows > 0 &&
      other === undefined &&
      h(
        "p.caution",
        {},
        `They occur in ${counted(rows, "row")}, which would stop the release. List them, or say what they count as.`,
      ),
    field("They count as", menu([["-1", "An error"], ...numbered], String(chosen), choose)),
    rows > 0 && [
      cellTable(histogram, "Commonest of them", add),
      h(
        "p.hint",
        {},
        "List a rare one only if you would have thought of it without the data. Otherwise the list shows that somebody has it.",
      ),
    ],
  );
}

/**
 * @param {ColumnEntry} column
 * @param {Json} histogram
 */
export function valuesEditor({ path }, histogram) {
  if (state.path !== `${path}`) state = { path: `${path}`, ticked: new Set(), shown: PAGE };
  const values = listOf(at(path).values).map(String);
  const showMore = () => {
    state.shown += 4 * PAGE;
    redraw();
  };
  const head = [
    h("td"),
    h("th", { scope: "col" }, "Value"),
    at(path).codes && h("th", { scope: "col" }, "Code"),
    countHead(histogram),
    h("td"),
  ];
  const choices = plainChoices(values);
  if (!values.includes("Other")) choices.push(["Other", "Other (a new value)"]);
  return [
    section(
      "Values",
      h(
        "table.list",
        {},
        h("thead", {}, h("tr", {}, head)),
        h(
          "tbody",
          {},
          values.slice(0, state.shown).map((value, i) => valueRow(path, value, i, histogram)),
        ),
      ),
      values.length > state.shown &&
        button(`Show more of the ${values.length}`, showMore, { class: "link" }),
      h("div", {}, mergeForm(path, values)),
      textForm("Another value that could occur", "Add", (value) =>
        edit({ edit: "add", path, value }),
      ),
    ),
    unlistedCells(path, histogram, choices),
  ];
}

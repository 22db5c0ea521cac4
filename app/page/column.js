// The editor of one column.

import { binsEditor } from "./bins.js";
import {
  button,
  field,
  form,
  openMenu,
  section,
  settings,
  textBox,
  tick,
  waiting,
} from "./controls.js";
import { cellsOf, histogramOf } from "./counts.js";
import { missingSpellings, otherKeys } from "./keys.js";
import { skipPattern } from "./rules.js";
import { at, draftPart, edit, fullName, schema, set } from "./schema.js";
import { suggestionCard } from "./suggestions.js";
import { commonCells, valuesEditor } from "./values.js";
import { h } from "./view.js";
import { counted } from "./words.js";

/** @import { Answer } from "./answers.js" */
/** @import { ColumnEntry, TableEntry } from "./schema.js" */
/** @import { Json } from "./server.js" */

/** @type {Record<string, { short: string, words?: string, hint: string }>} */
export const TREATMENTS = {
  protect: {
    short: "",
    words: "Protect",
    hint: "It is published with noise, in the values or bins that you list.",
  },
  find: {
    short: "Found privately",
    words: "Find privately",
    hint: "It is protected, and the release finds its values or bins itself. That needs a curator, and takes a part of the budget.",
  },
  keep: {
    short: "Unprotected",
    words: "Publish as it is",
    hint: "Every cell is published unchanged, with no protection. Choose this only if anybody may see it.",
  },
  drop: { short: "Left out", words: "Leave out", hint: "It is not in the published table." },
  id: {
    short: "Id",
    hint: "It says which rows belong together. The published table gets fresh ids.",
  },
  size: { short: "Computed", hint: "It is computed, as the number of rows that belong together." },
};

/** @type {[string, string][]} */
const KINDS = [
  ["category", "A list of values"],
  ["integer", "Whole numbers"],
  ["decimal", "Decimal numbers"],
  ["date", "Dates"],
  ["month", "Months"],
  ["time", "Times of day"],
  ["duration", "Lengths of time"],
];

/** The keys that have a control here. */
const SHOWN =
  "name role label type values bins merge other nullable missing special applies_if weight from map since references codes";

/**
 * @param {TableEntry} owner
 * @param {ColumnEntry} column
 */
function treatments(owner, { path, name, treatment, described }) {
  /** @param {string} chosen */
  const choose = (chosen) =>
    chosen === "protect" && !described
      ? draftPart(path, { protect: [fullName(owner, name)], rest: "drop" })
      : edit({ edit: "treat", path, treatment: chosen });
  const buttons = Object.entries(TREATMENTS).map(
    ([key, { words }]) =>
      words && button(words, () => choose(key), { "aria-pressed": key === treatment, class: key }),
  );
  return [
    TREATMENTS[treatment].words &&
      h("div.segments", { role: "group", "aria-label": "What to do with it" }, buttons),
    h("p", { class: treatment === "keep" ? "caution" : "quiet" }, TREATMENTS[treatment].hint),
  ];
}

/**
 * @param {TableEntry} owner
 * @param {ColumnEntry} column
 */
function computed(owner, { path, name }) {
  const { from, map = {}, bands, references } = at(path);
  if (references) {
    return section("Values", h("p", {}, `Its values are the keys of the table “${references}”.`));
  }
  const pairs = Object.entries(map).map(([source, value]) => `${source} → ${value || "missing"}`);
  const protect = [fullName(owner, name)];
  return section(
    "Computed",
    h("p", {}, `It is computed from the published “${from}”, and so spends nothing.`),
    h("p.quiet", {}, (bands ?? pairs).join(" · ")),
    button("Describe it on its own", () => draftPart(path, { protect, rest: "drop" })),
  );
}

/**
 * @param {ColumnEntry} column
 * @param {Json} cells
 * @param {Json} histogram
 */
function domain(column, cells, histogram) {
  const { path } = column;
  const keys = at(path);
  const allowMissing = (/** @type {boolean} */ checked) =>
    edit({ edit: "nullable", path, value: checked });
  const missing = histogram?.missing ?? 0;
  const kinds = KINDS.filter(([type]) => type !== (keys.type ?? "category"));
  return [
    keys.bins ? binsEditor(column, histogram) : valuesEditor(column, histogram),
    settings(
      "Missing cells",
      tick("May be missing", !!keys.nullable, allowMissing),
      missing > 0 &&
        h(
          "p",
          { class: histogram.missing_refused ? "caution" : "quiet" },
          `It is missing in ${histogram.sampled ? "about " : ""}${counted(missing, "row")}`,
          histogram.missing_refused ? ", which would stop the release unless you allow it." : ".",
        ),
      missingSpellings(path),
    ),
    cells &&
      settings(
        "Kind",
        form(
          field("Read it from the data again, as", openMenu("type", kinds)),
          "Change",
          (values) => edit({ edit: "retype", path, type: values.get("type"), cells }),
        ),
      ),
  ];
}

/**
 * @param {TableEntry} owner
 * @param {ColumnEntry} column
 * @param {Answer} allCells
 */
export function columnEditor(owner, column, allCells) {
  const { path, name, treatment, remark } = column;
  const keys = at(path);
  const cells = cellsOf(allCells, owner, column);
  const histogram = histogramOf(column, cells);
  const suggestions = schema().suggestions.filter((found) => `${found.path}` === `${path}`);
  const isComputed = keys.from !== undefined || keys.references !== undefined;
  const isProtected = treatment === "protect";
  return [
    h(
      "div.title",
      {},
      h("h2", {}, h("bdi", {}, name)),
      h("span.quiet", {}, keys.label, keys.weight && " The sampling weight"),
    ),
    h(
      "div",
      { key: "treatment" },
      treatments(owner, column),
      treatment === "drop" && remark && h("p.quiet", {}, remark),
    ),
    h(
      "div",
      { key: "suggestions" },
      isProtected && suggestions.map((found) => suggestionCard(found)),
    ),
    allCells.progress && waiting("Counting the cells", allCells.progress),
    !isProtected && commonCells(histogram),
    isProtected && (isComputed ? computed(owner, column) : domain(column, cells, histogram)),
    isProtected && !isComputed && skipPattern(owner, column),
    treatment !== "drop" &&
      settings(
        "For its readers",
        field(
          "Question or label",
          textBox({ value: keys.label ?? "", class: "long" }, (text) =>
            edit(set([...path, "label"], text || null)),
          ),
        ),
      ),
    otherKeys(path, SHOWN),
  ];
}

// The private counts that help to describe a column.

import { ask } from "./answers.js";
import { schema, schemaOption } from "./schema.js";
import { held } from "./server.js";
import { h } from "./view.js";
import { whole } from "./words.js";
import { input } from "./work.js";

/** @import { Answer } from "./answers.js" */
/** @import { ColumnEntry, TableEntry } from "./schema.js" */
/** @import { Json } from "./server.js" */

/** Reads the table once for all its columns, and not again after an edit. */
export function countCells() {
  const key = [input(), schema().tables.map(({ columns }) => columns.map(({ name }) => name))];
  return ask("cells", { ...input(), ...schemaOption() }, { key, scope: key });
}

/**
 * @param {Answer} all What `countCells` gave.
 * @param {TableEntry} owner
 * @param {ColumnEntry} column
 * @returns {Json} The counted cells of one column, if the file has it.
 */
export const cellsOf = (all, owner, column) =>
  all.value?.columns.find(
    (/** @type {Json} */ found) => found.name === column.name && found.table === (owner.name ?? ""),
  );

/**
 * @param {ColumnEntry} column
 * @param {Json} cells
 * @returns {Json} How the cells fall into the column's values or bins, once that is known.
 */
export function histogramOf({ path, name }, cells) {
  const options = { ...schemaOption(), column: held(path), cells: held(cells) };
  return cells && ask("histogram", options, { scope: [input(), path, name] }).value;
}

/**
 * A count with its bar.
 * @param {{ rows: number, rare: boolean } | undefined} count
 * @param {Json} histogram
 */
export const countCell = (count, histogram) =>
  h(
    "td.count",
    {},
    count &&
      h(
        "div",
        {},
        h(
          "span.track",
          {},
          h("span", { style: { width: `${(100 * count.rows) / (histogram.most || 1)}%` } }),
        ),
        h("span.figure", {}, count.rare && h("span.tag.rare", {}, "Rare"), whole(count.rows)),
      ),
  );

/** @param {Json} histogram */
export const countHead = (histogram) =>
  h(
    "th.count",
    { scope: "col" },
    histogram?.sampled ? "Rows, from a sample " : "Rows ",
    h("span.mark.private", {}, "Private"),
  );

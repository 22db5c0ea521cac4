// How a file was read: its first rows, and the controls that correct the reading.

import { field, menu, plainChoices, section, textBox, waiting } from "./controls.js";
import { CONTROLS, notes, problem } from "./messages.js";
import { h } from "./view.js";
import { counted } from "./words.js";
import { change, table } from "./work.js";

/** @import { Answer } from "./answers.js" */
/** @import { Json, Message } from "./server.js" */

/** @type {Record<string, [string, string][]>} */
const CHOICES = {
  encoding: [
    ["utf-8", "UTF-8"],
    ["cp1252", "Western European (Windows)"],
    ["iso-8859-15", "Western European (ISO)"],
    ["cp850", "Western European (DOS)"],
    ["macintosh", "Western European (Mac)"],
    ["cp1250", "Central European (Windows)"],
    ["iso-8859-2", "Central European (ISO)"],
    ["cp1257", "Baltic"],
    ["cp1251", "Cyrillic (Windows)"],
    ["koi8-r", "Cyrillic (KOI8)"],
    ["cp1253", "Greek"],
    ["cp1254", "Turkish"],
    ["cp1255", "Hebrew"],
    ["cp1256", "Arabic"],
    ["cp874", "Thai"],
    ["cp1258", "Vietnamese"],
    ["gb18030", "Chinese, simplified"],
    ["big5", "Chinese, traditional"],
    ["cp932", "Japanese (Shift JIS)"],
    ["euc-jp", "Japanese (EUC)"],
    ["cp949", "Korean"],
    ["utf-16le", "UTF-16"],
  ],
  delimiter: [
    [",", "Comma"],
    [";", "Semicolon"],
    ["\t", "Tab"],
    ["|", "Bar"],
    [" ", "Space"],
  ],
  header: [
    ["true", "Names"],
    ["false", "A person"],
  ],
  decimal: [
    [".", "Point"],
    [",", "Comma"],
  ],
  date_order: [
    ["dmy", "Day, month, year"],
    ["mdy", "Month, day, year"],
    ["ymd", "Year, month, day"],
  ],
};

/**
 * A new way of reading may change the columns, so it suggests a new draft.
 * @param {string} option
 * @param {string} text Empty leaves the option to twofold.
 */
function choose(option, text) {
  const { reading, start, unit } = table();
  const value = option === "header" ? text === "true" : option === "skip_rows" ? +text : text;
  const chosen = text === "" ? undefined : value;
  change(table(), {
    start: start === "resume" ? "draft" : start,
    unit: option === "unit" ? text || undefined : option === "sheet" ? undefined : unit,
    reading:
      option === "unit" ? { ...reading, sheet: undefined } : { ...reading, [option]: chosen },
  });
}

/**
 * @param {string} option
 * @param {Json} format
 * @param {Json} detected
 * @param {boolean} invalid
 */
function control(option, format, detected, invalid) {
  const given = String((option === "unit" ? table().unit : table().reading[option]) ?? "");
  const action = (/** @type {string} */ text) => choose(option, text);
  const props = { "aria-invalid": invalid, name: option };
  if (option === "skip_rows") {
    const placeholder = "Automatic";
    return textBox({ ...props, type: "number", min: 0, value: given, placeholder }, action);
  }
  const choices = CHOICES[option] ?? plainChoices(format.tables);
  const found = choices.find(([value]) => value === detected)?.[1] ?? detected;
  return menu(
    [["", found ? `Automatic: ${found}` : "Automatic"], ...choices],
    given,
    action,
    props,
  );
}

/** @param {Json} shown One table of a preview. */
function firstRows({ name, columns, rows, width }) {
  const more = width > columns.length ? `, of which the first ${columns.length} are shown` : "";
  const head = columns.map((/** @type {Json} */ column) =>
    h("th", { scope: "col" }, h("bdi", {}, column.name), h("span.hint", {}, column.label)),
  );
  const body = rows.map((/** @type {string[]} */ row) =>
    h(
      "tr",
      {},
      row.map((cell) => h("td", { dir: "auto" }, cell)),
    ),
  );
  return h(
    "div.preview",
    { key: name },
    h("p.quiet", {}, name && h("strong", {}, `${name}: `), `${counted(width, "column")}${more}`),
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": `The first rows of ${name ?? "the table"}` },
      h("table.cells", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)),
    ),
  );
}

/**
 * @param {Json} format The figures of the verb `format`, once they have come.
 * @param {Answer} preview
 * @param {Message | undefined} failure
 */
export function readingPanel(format, preview, failure) {
  const detected = preview.value?.tables[0]?.detected ?? {};
  const controls = (format?.options ?? []).map((/** @type {string} */ option) =>
    field(
      CONTROLS.get(option),
      control(option, format, detected[option], !!failure?.options?.includes(option)),
    ),
  );
  const rows = [
    preview.progress && waiting("Opening the file"),
    h("div", { key: "rows" }, preview.value?.tables.map(firstRows)),
    notes(preview.notes),
  ];
  const reading = [
    problem(failure),
    controls.length > 0 && section("How it is read", h("div.grid", {}, controls)),
  ];
  // Below several tables, nobody would find the controls.
  return format?.options.includes("unit") ? [reading, rows] : [rows, reading];
}

// Step 2: the list of a schema's parts, and the editor of the selected one.

import { columnEditor, TREATMENTS } from "./column.js";
import { button, forward, heading, mark, stepBar, textBox, tick, waiting } from "./controls.js";
import { countCells } from "./counts.js";
import { listAgain } from "./files.js";
import { problem } from "./messages.js";
import { overview } from "./overview.js";
import { rulesEditor } from "./rules.js";
import {
  checkSchema,
  edit,
  edited,
  editing,
  fullName,
  openSchema,
  saveSchema,
  schema,
  set,
  travel,
} from "./schema.js";
import { problemOf } from "./server.js";
import { h, redraw } from "./view.js";
import { counted } from "./words.js";
import { change, goTo, table } from "./work.js";

/** @import { ColumnEntry, TableEntry } from "./schema.js" */
/** @import { Message } from "./server.js" */

/** @typedef {{ id: string, words: string, owner?: TableEntry, column?: ColumnEntry }} Part */

let filter = "";

/** @type {{ text?: string, problem?: Message }} */
let lastSave = {};

/** @returns {Part[]} */
const allParts = () => [
  { id: "overview", words: "Overview" },
  { id: "rules", words: "Rules" },
  ...schema().tables.flatMap((owner) =>
    owner.columns.map((column) => ({
      id: column.path.join("-"),
      words: fullName(owner, column.name),
      owner,
      column,
    })),
  ),
];

/** @param {Message | undefined} message The part that it concerns, which is mostly a column. */
function partOf(message) {
  if (message?.options?.includes("person")) return allParts()[0];
  const name = message?.place?.column;
  const named = allParts().filter(
    ({ words, column }) => column && [words, column.name].includes(name ?? ""),
  );
  return named.find(({ owner }) => owner?.name === message?.place?.table) ?? named[0];
}

/** @param {Message | undefined} message A button that leads to the column that it concerns. */
export function wayToColumn(message) {
  const part = partOf(message);
  const go = () => {
    change(table(), { part: part.id });
    goTo("describe");
  };
  return part ? button(`Go to ${part.words}`, go) : wayToList(message);
}

/** @param {Message | undefined} message A button that lists a column which only the file has. */
function wayToList(message) {
  const { file = "the schema", column: name, table: named } = message?.place ?? {};
  const owner = schema().tables.find((entry) => entry.name === named);
  if (!name || !owner || file === "the schema") return undefined;
  const path = [...owner.path, "columns", owner.columns.length];
  return button(`Add ${name} to the description`, () => {
    edit(set(path, { name, role: "drop" }));
    change(table(), { part: path.join("-") });
    goTo("describe");
  });
}

/** @returns {Message | undefined} What must be settled in this step before anything is spent. */
export function unsettled() {
  if (schema().suggestions.some(({ kind }) => kind === "unit")) {
    return problemOf("an id repeats. Say in the overview whether its rows belong together.");
  }
  return schema().document.domains === "read-from-data"
    ? problemOf("the description was read from the data, and you have not yet reviewed it.")
    : undefined;
}

/**
 * @param {Part[]} parts
 * @param {Part} selected
 * @param {Part | undefined} faulty
 */
function partList(parts, selected, faulty) {
  const suggested = new Set(schema().suggestions.map(({ path }) => path.join("-") || "overview"));
  const items = parts.map(({ id, words, column }) =>
    h(
      "li",
      {
        key: id,
        id: `part-${id}`,
        role: "option",
        class: column?.treatment ?? "general",
        "aria-selected": id === selected.id,
        onclick: () => change(table(), { part: id }),
      },
      h("bdi", {}, words),
      id === faulty?.id
        ? h("span.tag.error", {}, "Error")
        : suggested.has(id)
          ? h("span.tag.suggested", {}, "Suggestion")
          : h("span.tag", {}, column && TREATMENTS[column.treatment].short),
    ),
  );
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: 1e9, Home: -1e9 };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const place = parts.findIndex(({ id }) => id === table().part);
    const { id } =
      parts[Math.max(0, Math.min(parts.length - 1, Math.max(place, 0) + moves[event.key]))];
    change(table(), { part: id });
    document.getElementById(`part-${id}`)?.scrollIntoView({ block: "nearest" });
  };
  const props = { role: "listbox", tabindex: 0, "aria-label": "Parts of the description" };
  return h(
    "ul.parts",
    { ...props, "aria-activedescendant": `part-${selected.id}`, onkeydown },
    items,
  );
}

/**
 * @param {Part} selected
 * @param {Part | undefined} faulty
 */
function sidebar(selected, faulty) {
  const parts = allParts().filter(
    ({ words, column }) => !column || words.toLowerCase().includes(filter.toLowerCase()),
  );
  const columns = parts.flatMap(({ column }) =>
    column && column.treatment !== "id" ? [column] : [],
  );
  /** @param {string} treatment */
  const treatAll = (treatment) => () =>
    edit(
      ...columns
        .filter(({ described }) => described || treatment === "drop")
        .map(({ path }) => ({ edit: "treat", path, treatment })),
    );
  return h(
    "section.card.sidebar",
    {},
    textBox({
      type: "search",
      value: filter,
      placeholder: "Find a column",
      "aria-label": "Find a column",
      oninput(/** @type {any} */ event) {
        filter = event.target.value;
        redraw();
      },
    }),
    partList(parts, selected, faulty),
    h(
      "p.bulk",
      {},
      h("span.quiet", {}, `${counted(columns.length, "column")}:`),
      button("Protect all", treatAll("protect"), { class: "link" }),
      button("Leave all out", treatAll("drop"), { class: "link" }),
    ),
  );
}

function toolbar() {
  const save = async () => {
    const { saved, problem: failure } = await saveSchema();
    lastSave = { text: saved ? table().text : undefined, problem: failure };
    listAgain();
  };
  return h(
    "div.toolbar",
    {},
    h(
      "span.quiet",
      { role: "status" },
      lastSave.text === table().text && `Saved as ${table().schemaFile}`,
    ),
    button("Undo", () => travel("undo"), {
      repeats: true,
      "aria-disabled": editing.undo.length === 0,
    }),
    button("Redo", () => travel("redo"), {
      repeats: true,
      "aria-disabled": editing.redo.length === 0,
    }),
    button("Save the schema", save),
  );
}

let triedToGoOn = false;

/** @param {Message | undefined} fault */
function bar(fault) {
  const reviewed = schema().document.domains !== "read-from-data";
  const review = (/** @type {boolean} */ checked) =>
    edit(set(["domains"], checked ? "declared" : "read-from-data"));
  const obstacle = fault ? problemOf("correct the error above first.") : unsettled();
  const goOn = async () => {
    await edited();
    // An edit may have mended the fault. If its check is still on the way, the next step shows it.
    const stands = [checkSchema(), countCells()].some(
      (answer) => answer.problem && !answer.pending,
    );
    triedToGoOn = stands || !!unsettled();
    if (triedToGoOn) redraw();
    else goTo("budget");
  };
  return stepBar(
    button("Back", () => goTo("choose")),
    [
      triedToGoOn && problem(obstacle),
      tick("I have reviewed this description, and it may be published", reviewed, review),
    ],
    forward("Choose the budget", true, goOn),
  );
}

export function describeStep() {
  const top = heading("Describe the columns", [
    h("strong", {}, "This description is published with the table: "),
    "its names, values, bins and rules. List what could occur, and not only what did. Counts and charts marked ",
    mark("Private"),
    " stay here.",
  ]);
  const opened = openSchema();
  if (!opened.value) return [top, problem(opened.problem)];
  const check = checkSchema();
  const cells = countCells();
  const fault = check.problem ?? cells.problem;
  const faulty = partOf(fault);
  const selected = allParts().find(({ id }) => id === table().part) ?? allParts()[0];
  const { owner, column } = selected;
  return [
    top,
    toolbar(),
    h(
      "div.split",
      {},
      sidebar(selected, faulty),
      h(
        "section.card.editor",
        { key: selected.id },
        h(
          "div.alerts",
          { key: "alerts" },
          problem(editing.problem ?? lastSave.problem),
          problem(fault, faulty?.id !== selected.id && wayToColumn(fault)),
          editing.waiting > 0 && h("div.late", {}, waiting("Working")),
        ),
        owner && column
          ? columnEditor(owner, column, cells)
          : selected.id === "rules"
            ? rulesEditor()
            : overview(),
      ),
    ),
    bar(fault),
  ];
}

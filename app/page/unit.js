// Who is protected: each row, rows that belong together, or a row with those linked to it.

import {
  button,
  chips,
  field,
  form,
  menu,
  openMenu,
  plainChoices,
  section,
  textBox,
  tick,
} from "./controls.js";
import { setList } from "./keys.js";
import { at, draftPart, edit, schema, set } from "./schema.js";
import { h } from "./view.js";
import { conditionsInWords, joined, listOf } from "./words.js";

/** @import { Path, TableEntry } from "./schema.js" */

const TITLE = "Who is protected";

/**
 * @param {import("./view.js").Child} label
 * @param {string[]} names
 * @param {string} words
 * @param {(name: string) => unknown} action
 */
const columnForm = (label, names, words, action) =>
  form(field(label, openMenu("column", plainChoices(names))), words, (values) =>
    action(String(values.get("column"))),
  );

/**
 * @param {string} label
 * @param {Path} path
 * @param {string[]} names
 */
function columnList(label, path, names) {
  const chosen = listOf(at(path));
  return h(
    "div.listed",
    { role: "group", "aria-label": label },
    h("span.label", {}, label),
    chips(chosen, (place) =>
      edit(
        setList(
          path,
          chosen.filter((_, i) => i !== place),
        ),
      ),
    ),
    columnForm(
      h("span.unseen", {}, "Another column"),
      names.filter((name) => !chosen.includes(name)),
      "Add",
      (name) => edit(set(path, [...chosen, name])),
    ),
  );
}

/**
 * @param {string} label
 * @param {Path} path
 * @param {string} [hint]
 */
const numberField = (label, path, hint) =>
  field(
    label,
    textBox({ type: "number", min: 0, value: String(at(path) ?? "") }, (text) =>
      edit(set(path, text === "" ? null : Number(text))),
    ),
    hint,
  );

/**
 * @param {string} label
 * @param {Path} path
 * @param {string[]} names
 */
const columnMenu = (label, path, names) =>
  field(
    label,
    menu(
      [["", "None"], ...plainChoices([...new Set([...names, ...listOf(at(path))])])],
      at(path) ?? "",
      (name) => edit(set(path, name || null)),
    ),
  );

/** @param {Path} path */
const firstRow = (path) =>
  at(path) &&
  h(
    "ul.lines",
    {},
    h(
      "li",
      {},
      h("span", {}, `In the first row, and in no other, ${conditionsInWords(at(path))}.`),
      button("Remove", () => edit(set(path, null)), {
        class: "link",
        "aria-label": "Remove the rule for the first row",
      }),
    ),
  );

/** @param {TableEntry} only */
export function unitEditor({ columns }) {
  const { unit, rows_are_people: rowsArePeople } = schema().document;
  const names = columns.map(({ name }) => name);
  if (!unit) {
    return section(
      TITLE,
      h(
        "p",
        {},
        "Each row is one person. If several rows belong together, such as a household’s members or a person’s waves, name the column that says whose a row is.",
      ),
      columnForm("Rows belong together by", names, "Protect them together", (name) =>
        draftPart(["unit"], { person: [name] }),
      ),
      tick("Each row is a different person, even where an id repeats", !!rowsArePeople, (checked) =>
        edit(set(["rows_are_people"], checked || null)),
      ),
    );
  }
  const name = unit.name ?? "person";
  const others = names.filter((column) => !listOf(unit.id).includes(column));
  return section(
    TITLE,
    h(
      "p",
      {},
      `One ε covers all the rows of a ${name}. `,
      button("Each row is a person instead", () => edit(set(["unit"], null)), { class: "link" }),
    ),
    h(
      "div.grid",
      {},
      field(
        "What they are called",
        textBox({ value: name }, (text) => edit(set(["unit", "name"], text || null))),
        "Such as household",
      ),
      numberField("Most rows", ["unit", "max_rows"], "Further rows are cut"),
      columnMenu("Rows are in order of", ["unit", "order_by"], others),
      columnMenu("Holds the number of rows", ["unit", "size"], others),
    ),
    h(
      "div.pair",
      {},
      columnList("Says whose a row is", ["unit", "id"], names),
      columnList("Same in all its rows", ["unit", "shared"], others),
    ),
    firstRow(["unit", "first"]),
  );
}

/** @param {TableEntry} entry */
function linkedTable({ path, name, columns }) {
  const { parent, public: isPublic } = at(path);
  const link = [...path, "parent"];
  const isUnit = name === schema().document.unit;
  const copy = (/** @type {boolean} */ checked) => edit(set([...path, "public"], checked || null));
  return h(
    "fieldset",
    { key: name },
    h("legend", {}, h("bdi", {}, name)),
    isUnit &&
      h("p", {}, "Each row is a person. One ε covers it, with all the rows that belong to it."),
    parent && [
      h(
        "p",
        {},
        `Each row belongs to one of “${parent.table}”, by ${joined(listOf(parent.columns))}.`,
      ),
      h(
        "div.grid",
        {},
        numberField("Fewest rows", [...link, "min_rows"]),
        numberField("Most rows", [...link, "max_rows"], "Further rows are cut"),
        columnMenu(
          "Rows are in order of",
          [...link, "order_by"],
          columns.map((column) => column.name),
        ),
      ),
      firstRow([...link, "first"]),
    ],
    !isUnit &&
      !parent &&
      tick(
        "It says nothing about any person, so publish it as it is. Otherwise it is left out.",
        !!isPublic,
        copy,
      ),
  );
}

/** The people come first, then what belongs to them, and then the rest. */
export function linkedTables() {
  const rank = (/** @type {TableEntry} */ { path, name }) =>
    name === schema().document.unit ? 0 : at(path).parent ? 1 : 2;
  return section(TITLE, [...schema().tables].sort((a, b) => rank(a) - rank(b)).map(linkedTable));
}

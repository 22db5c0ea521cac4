// Skip patterns, and rules about what cannot occur.

import {
  button,
  field,
  menu,
  openMenu,
  plainChoices,
  section,
  settings,
  tick,
} from "./controls.js";
import { at, edit, schema, set } from "./schema.js";
import { h, redraw } from "./view.js";
import { capitalized, conditionsInWords, listOf } from "./words.js";

/** @import { ColumnEntry, TableEntry } from "./schema.js" */
/** @import { Json } from "./server.js" */

/** @type {{ id: string, terms: Map<string, Json> } | undefined} The conditions being put together. */
let building;

/**
 * @param {ColumnEntry} column
 * @param {Map<string, Json>} terms
 */
function termEditor({ path, name }, terms) {
  const keys = at(path);
  const term = terms.get(name);
  /** @param {Json} next */
  const choose = (next) => {
    terms.set(name, next);
    redraw();
  };
  const edges = listOf(keys.bins);
  /** @param {"from" | "below"} side */
  const bound = (side) =>
    menu(
      [["", "Any"], ...plainChoices(edges.slice(1, -1).map(String))],
      String(term[side] ?? ""),
      (text) => choose({ ...term, [side]: edges.find((edge) => String(edge) === text) }),
    );
  const toggle = (/** @type {Json} */ value) => (/** @type {boolean} */ checked) =>
    choose(
      checked ? [...term, value] : term.filter((/** @type {Json} */ other) => other !== value),
    );
  return h(
    "fieldset",
    { key: name },
    h("legend", {}, h("bdi", {}, name), " is"),
    keys.bins
      ? [field("At least", bound("from")), field("Below", bound("below"))]
      : listOf(keys.values).map((value) =>
          tick(String(value), term.includes(value), toggle(value)),
        ),
  );
}

/**
 * @param {string} id Tells this builder from the others.
 * @param {ColumnEntry[]} all The columns that a condition may name.
 * @param {string} words On the button that opens it.
 * @param {(conditions: Json) => unknown} done
 */
function builder(id, all, words, done) {
  /** @param {typeof building} next */
  const become = (next) => {
    building = next;
    redraw();
  };
  if (building?.id !== id) return button(words, () => become({ id, terms: new Map() }));
  const { terms } = building;
  const columns = all.filter(
    ({ path, treatment }) => treatment !== "drop" && (at(path).values || at(path).bins),
  );
  const filled = [...terms].filter(([, term]) =>
    Object.values(term).some((value) => value !== undefined),
  );
  const add = (/** @type {any} */ event) => {
    event.preventDefault();
    const column = columns.find(({ name }) => name === new FormData(event.target).get("name"));
    if (column) terms.set(column.name, at(column.path).bins ? {} : []);
    redraw();
  };
  const unused = columns.map(({ name }) => name).filter((name) => !terms.has(name));
  const finish = () => {
    if (filled.length === 0) return;
    done(Object.fromEntries(filled));
    become(undefined);
  };
  return h(
    "div.builder",
    {},
    columns.filter(({ name }) => terms.has(name)).map((column) => termEditor(column, terms)),
    h(
      "form.row",
      { onsubmit: add },
      field("A condition on", openMenu("name", plainChoices(unused))),
      h("button", {}, "Add the condition"),
    ),
    h(
      "div.row",
      {},
      button("Done", finish, { class: "primary", "aria-disabled": filled.length === 0 }),
      button("Cancel", () => become(undefined)),
    ),
  );
}

/**
 * @param {TableEntry} owner
 * @param {ColumnEntry} column
 */
export function skipPattern(owner, column) {
  const path = [...column.path, "applies_if"];
  const others = owner.columns.filter((other) => other !== column);
  const stop = () => edit(set(path, null), { edit: "nullable", path: column.path, value: true });
  return settings(
    "Who is asked",
    at(path)
      ? h(
          "ul.lines",
          {},
          h(
            "li",
            {},
            h(
              "span",
              {},
              `Only rows where ${conditionsInWords(at(path))}. In the others it is missing.`,
            ),
            button("Remove", stop, { class: "link", "aria-label": "Remove the skip pattern" }),
          ),
        )
      : [
          h("p.quiet", {}, "Everybody is asked."),
          builder(`${path}`, others, "Ask only some", (conditions) => edit(set(path, conditions))),
        ],
  );
}

/** @param {TableEntry} owner */
function rulesOf(owner) {
  const path = [...owner.path, "forbid"];
  const rules = listOf(at(path));
  const items = rules.map((rule, i) => {
    const words = capitalized(`no row where ${conditionsInWords(rule)}.`);
    return h(
      "li",
      { key: words },
      h("span", {}, words),
      button("Remove", () => edit(set([...path, i], null)), {
        class: "link",
        "aria-label": `Remove: ${words}`,
      }),
    );
  });
  return section(
    owner.name ? `In ${owner.name}` : "What cannot occur",
    items.length > 0 ? h("ul.lines", {}, items) : h("p.quiet", {}, "There is no rule yet."),
    builder(`${path}`, owner.columns, "Add a rule", (rule) =>
      edit(set([...path, rules.length], rule)),
    ),
  );
}

export const rulesEditor = () => [
  h("div.title", {}, h("h2", {}, "Rules")),
  h(
    "p",
    {},
    "A rule keeps impossible people out of the published table, such as a married child. It spends nothing. It is published, so add one only if you know that it holds for everybody.",
  ),
  schema()
    .tables.filter(({ columns }) => columns.length > 0)
    .map(rulesOf),
];

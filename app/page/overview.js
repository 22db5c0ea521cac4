// What holds for the whole table: its suggestions, its unit, its weight and its title.

import {
  chips,
  field,
  form,
  menu,
  openMenu,
  plainChoices,
  section,
  settings,
  textBox,
} from "./controls.js";
import { missingSpellings, otherKeys, setList } from "./keys.js";
import { at, edit, fullName, schema, set } from "./schema.js";
import { suggestionCard } from "./suggestions.js";
import { linkedTables, unitEditor } from "./unit.js";
import { h } from "./view.js";
import { joined, listOf } from "./words.js";
import { change, table } from "./work.js";

/** @import { TableEntry } from "./schema.js" */

/** The keys that have a control here or in another step. */
const SHOWN =
  "format title description language header missing domains reading columns forbid rows_are_people rest unit tables focus";

/** @type {[string, string][]} */
const LANGUAGES = [
  ["", "English"],
  ["ar", "Arabic"],
  ["zh", "Chinese"],
  ["fr", "French"],
  ["de", "German"],
  ["es", "Spanish"],
];

/** @param {string} treatment */
export const columnsWith = (treatment) =>
  schema()
    .tables.flatMap(({ columns }) => columns)
    .filter((column) => column.treatment === treatment)
    .map(({ name }) => name);

/** What becomes of the columns, such as "5 protected and 1 left out". */
export function treatmentsInWords() {
  const words = {
    protect: "protected",
    find: "found privately",
    keep: "unprotected",
    drop: "left out",
  };
  const counts = Object.entries(words).map(([key, done]) => [columnsWith(key).length, done]);
  return joined(counts.filter(([count]) => count).map((parts) => parts.join(" ")));
}

/** @param {TableEntry} owner */
function weightMenu({ name: owner, columns }) {
  const numbers = columns.filter(
    ({ path }) => at(path).weight || /^(integer|decimal)$/.test(at(path).type),
  );
  const current = numbers.find(({ path }) => at(path).weight);
  const choose = (/** @type {string} */ chosen) =>
    edit(...numbers.map(({ path, name }) => set([...path, "weight"], name === chosen || null)));
  return (
    numbers.length > 0 &&
    field(
      owner ? `Sampling weight of ${owner}` : "Sampling weight",
      menu(
        [["", "None"], ...plainChoices(numbers.map(({ name }) => name))],
        current?.name ?? "",
        choose,
      ),
    )
  );
}

function focusEditor() {
  const focus = listOf(at(["focus"]));
  const names = plainChoices(
    schema().tables.flatMap((owner) =>
      owner.columns
        .filter(({ treatment }) => treatment === "protect")
        .map(({ name }) => fullName(owner, name)),
    ),
  );
  const remove = (/** @type {number} */ place) =>
    edit(
      setList(
        ["focus"],
        focus.filter((_, i) => i !== place),
      ),
    );
  return settings(
    "Tables that matter most",
    h("p.quiet", {}, "They get more of the budget, and the others a little less."),
    chips(
      focus.map((columns) => listOf(columns).join(" × ")),
      remove,
    ),
    form(
      [
        field("One column", openMenu("column", names)),
        field("By another", openMenu("column", names)),
      ],
      "Add",
      (values) => edit(set(["focus"], [...focus, values.getAll("column")])),
    ),
  );
}

/** @param {string} key */
const setText = (key) => (/** @type {string} */ text) => edit(set([key], text || null));

export function overview() {
  const { document, suggestions, tables } = schema();
  const language = document.language === "en" ? "" : (document.language ?? "");
  const languages = LANGUAGES.some(([tag]) => tag === language)
    ? LANGUAGES
    : [...LANGUAGES, ...plainChoices([language])];
  /** @type {[string, string][]} */
  const rest = [
    ["", "Stop the release"],
    ["drop", "Are left out"],
    ["protect", "Are found privately"],
  ];
  if (document.rest === "keep") rest.push(["keep", "Are published as they are"]);
  const asksForUnit = suggestions.some(({ kind }) => kind === "unit");
  return [
    h(
      "div.title",
      {},
      h("h2", {}, "Overview"),
      h("span.quiet", {}, `Columns: ${treatmentsInWords()}`),
    ),
    suggestions.length > 0 && section("Suggestions from the data", suggestions.map(suggestionCard)),
    document.tables ? linkedTables() : !asksForUnit && unitEditor(tables[0]),
    focusEditor(),
    settings(
      "For its readers",
      field("Title", textBox({ value: document.title ?? "", class: "long" }, setText("title"))),
      field(
        "Description",
        textBox({ value: document.description ?? "", class: "long" }, setText("description")),
      ),
      field("Language of the public page", menu(languages, language, setText("language"))),
    ),
    settings(
      "The whole table",
      h(
        "div.grid",
        {},
        tables.map(weightMenu),
        field("Columns that are not listed", menu(rest, document.rest ?? "", setText("rest"))),
        field(
          "File of the schema",
          textBox({ value: table().schemaFile }, (schemaFile) => change(table(), { schemaFile })),
        ),
      ),
      missingSpellings([]),
    ),
    otherKeys([], SHOWN),
  ];
}

// Words the library's notes, warnings and errors in terms of this page's controls.

import { h } from "./view.js";
import { capitalized, whole } from "./words.js";

/** @import { Message, Phrase } from "./server.js" */

/** The label of the control that sets each option. */
export const CONTROLS = new Map(
  Object.entries({
    encoding: "Encoding",
    delimiter: "Separator",
    header: "First row",
    skip_rows: "Lines to skip",
    sheet: "Sheet",
    decimal: "Decimal mark",
    date_order: "Order of dates",
    unit: "Table of people",
    epsilon: "ε",
    trust: "Whom to trust",
    cap: "Limit",
    ledger: "Ledger",
    person: "Rows belong together by",
    per_person: "Same in all its rows",
    max_rows: "Most rows",
    rows_are_people: "Each row is a different person",
    protect: "Protect",
    keep: "Publish as it is",
    drop: "Leave out",
  }),
);

/** The same for the keys of a schema, which a message puts in backquotes. */
export const KEYS = new Map(
  Object.entries({
    values: "Values",
    bins: "Bins",
    other: "Unlisted cells",
    nullable: "May be missing",
    "nullable = true": "May be missing",
    missing: "Also means missing",
    special: "Special codes",
    merge: "Merged values",
    applies_if: "Who is asked",
    forbid: "Rules",
    weight: "Sampling weight",
    role: "What to do with it",
    'role = "drop"': "Leave out",
    rest: "Columns that are not listed",
    'rest = "drop"': "Columns that are not listed: Are left out",
    shared: "Same in all its rows",
    order_by: "Rows are in order of",
    size: "Holds the number of rows",
    first: "The first row",
    max_rows: "Most rows",
    min_rows: "Fewest rows",
    rows_are_people: "Each row is a different person",
    codes: "Codes in SPSS and Stata",
    missing_codes: "Missing codes in SPSS and Stata",
    value_labels: "Labels of the codes",
    measure: "Level of measurement",
    bands: "Names of the bins",
    round_to: "Rounded to",
    digits: "Decimals",
    time_bins: "Bins of the time of day",
    focus: "Tables that matter most",
    totals: "Totals of the weights",
  }),
);

/** @param {Phrase[number]} part */
function partInWords(part) {
  if (typeof part === "string") {
    return part.replace(/`([^`]+)`/g, (_, key) => `“${KEYS.get(key) ?? key}”`);
  }
  if (part.option === "header") return `“First row” to “${part.on ? "Names" : "A person"}”`;
  return `“${CONTROLS.get(part.option) ?? part.option}”`;
}

/** @param {Phrase} phrase */
const inWords = (phrase) =>
  phrase
    .map(partInWords)
    .join("")
    .replace(/\b([Pp])ass (?=“)/g, (_, p) => (p === "P" ? "Set " : "set "));

/** @param {Phrase} remedy Whether it can be followed without a terminal. */
const isUsable = (remedy) =>
  remedy.every((part) =>
    typeof part === "string" ? !/`(twofold |release`)/.test(part) : CONTROLS.has(part.option),
  );

/** What takes the place of a remedy for the terminal that names one of these options. */
const REMEDIES = new Map([
  ["person", "Say in the overview whether its rows belong together."],
  ["trust", "Or choose to trust the curator, who can find them privately."],
]);

/** @param {Phrase} remedy */
function remedyInWords(remedy) {
  if (isUsable(remedy)) return inWords(remedy);
  return remedy.map((part) => typeof part !== "string" && REMEDIES.get(part.option)).find(Boolean);
}

/** @param {Message} message The lines of a schema are left out, since the page shows none. */
function placeInWords({ place = {}, where = "" }) {
  const inSchema = place.file === "the schema";
  const parts = [
    !inSchema && place.file,
    place.table && `table “${place.table}”`,
    !inSchema && place.line && `line ${whole(place.line)}`,
    place.row && `row ${whole(place.row)}`,
    place.column && where.includes("column") && `column “${place.column}”`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** @param {Message} message */
function sentences(message) {
  const place = placeInWords(message);
  const cause = inWords(message.cause);
  const text = place ? `${place}: ${cause}` : cause;
  const remedies = (message.remedies ?? []).map(remedyInWords).filter(Boolean).join(" ");
  const beginsWithName = /^(ε|\S*[./]\w)/.test(text);
  return [
    h("span.cause", {}, beginsWithName ? text : capitalized(text)),
    remedies && h("span.remedy", {}, ` ${remedies}`),
  ];
}

/**
 * @param {Message | undefined | false} message
 * @param {import("./view.js").Child} [more] Such as a button that leads to the place.
 */
export const problem = (message, more) =>
  message &&
  h("div.problem", { role: "alert", key: "problem" }, h("p", {}, sentences(message)), more);

/** @param {Message[]} messages */
export const notes = (messages) =>
  messages.length > 0 &&
  h(
    "ul.notes",
    {},
    messages.map((message) => h("li", { class: message.kind }, sentences(message))),
  );

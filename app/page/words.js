// Numbers, dates and conditions in words.

/** @import { Json } from "./server.js" */

/** @param {number} number */
export const whole = (number) => Math.round(number).toLocaleString("en");

/**
 * @param {number} number
 * @param {string} noun
 */
export const counted = (number, noun, several = plural(noun)) =>
  `${whole(number)} ${number === 1 ? noun : several}`;

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} bytes */
export function fileSize(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${whole(bytes / 1000 ** power)} ${["bytes", "kB", "MB", "GB"][power]}`;
}

/** @param {string} date */
export const moment = (date) =>
  new Date(date).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {Json} value
 * @returns {Json[]} The items of a list, or the value alone.
 */
export const listOf = (value) => (value === undefined ? [] : [value].flat());

/**
 * @param {string[]} items
 * @param {"conjunction" | "disjunction"} type
 */
export const joined = (items, type = "conjunction") =>
  new Intl.ListFormat("en-GB", { type }).format(items);

/** @type {Record<string, string>} */
const OTHER_ROWS = { first: "the first row", previous: "the row before", parent: "the parent row" };

/** @param {string | undefined} of */
const inRow = (of) => (of ? ` in ${OTHER_ROWS[of] ?? of}` : "");

/** @param {Json} bound */
const boundInWords = (bound) => (bound?.column ? bound.column + inRow(bound.of) : String(bound));

/** @param {Json} term */
function termInWords(term) {
  const values = joined(
    listOf(term.in).map((value) => (value === "" ? "missing" : `“${value}”`)),
    "disjunction",
  );
  const from = term.from === undefined ? "" : `at least ${boundInWords(term.from)}`;
  const below = term.below === undefined ? "" : `below ${boundInWords(term.below)}`;
  return `${inRow(term.of)} is ${joined([values, from, below].filter(Boolean))}`;
}

/** @param {Json} conditions Such as `{ age: { from: 16 } }`, which is "age is at least 16". */
export function conditionsInWords(conditions) {
  const clauses = Object.entries(conditions ?? {}).flatMap(([name, condition]) => {
    const terms = listOf(condition);
    const plain = terms.every((term) => typeof term !== "object");
    return (plain ? [{ in: terms }] : terms).map((term) => name + termInWords(term));
  });
  return clauses.join(", and ");
}

/** @param {string} noun Such as "household" or "family". */
const plural = (noun) => noun.replace(/([^aeiou])y$/, "$1ie").replace(/(s|x|ch|sh)$/, "$1e") + "s";

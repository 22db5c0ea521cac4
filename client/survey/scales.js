// Numbers, dates, months and times as people read them.

import { languageTag, numeral, words } from "./language.js";

/** @import { Column } from "./twofold.js" */

/** The sentence for a difference of each type that has a unit. */
const UNITS = new Map([
  ["date", "days"],
  ["month", "months"],
  ["time", "minutes"],
]);

/** @param {Column} column */
export const isNumeric = ({ type }) => type === "integer" || type === "decimal";

/**
 * Whether a column's edges are lengths of time, such as "48:00:00".
 * @param {Column} column
 */
const hasLengths = ({ type, since }) =>
  type === "duration" || (type === "timestamp" && since !== undefined);

/**
 * The edges of any other column that is counted from another are numbers.
 * @param {Column} column
 */
const hasNumericEdges = (column) => isNumeric(column) || column.since !== undefined;

/**
 * The last value below an edge, spelled as edges are. For a length of time it is the edge itself.
 * @param {Column} column
 * @param {string | number} edge
 */
function before(column, edge) {
  const { type, digits = 0 } = column;
  if (hasLengths(column)) return `${edge}`;
  if (hasNumericEdges(column)) return (+edge - 10 ** -digits).toFixed(digits);
  const moment = type === "time" ? `2000-01-01T${edge}Z` : `${edge}`;
  const earlier = new Date(Date.parse(moment) - 1).toISOString();
  return type === "time" ? earlier.slice(11, 16) : earlier.slice(0, type === "month" ? 7 : 10);
}

/**
 * A value, spelled as the client takes it, in words that cannot be misread: a month by its name,
 * and a number without separators of thousands.
 * @param {Column} column
 * @param {string} value
 */
export function valueInWords(column, value) {
  if (isNumeric(column)) return numeral(+value, { useGrouping: false });
  if (column.type === "time" || column.type === "duration") return value;
  const [date, time = ""] = value.split("T");
  const locale = languageTag() === "en" ? "en-GB" : languageTag();
  const day = column.type === "month" ? undefined : "numeric";
  /** @type {Intl.DateTimeFormatOptions} */
  const options = { day, month: "long", year: "numeric", calendar: "gregory", timeZone: "UTC" };
  return `${new Date(date).toLocaleDateString(locale, options)} ${time}`.trim();
}

/**
 * @param {Column} column
 * @param {string} edge
 * @param {boolean} useGrouping
 */
function edgeInWords(column, edge, useGrouping) {
  if (hasLengths(column)) return edge.replace(/:00$/, "");
  return hasNumericEdges(column) ? numeral(+edge, { useGrouping }) : valueInWords(column, edge);
}

/**
 * The least and the greatest value from one edge up to another. By default, those of the column.
 * @param {Column} column
 */
export function limitsOf(column, first = 0, last = (column.bins?.length ?? 0) - 1) {
  const { bins = [] } = column;
  return [`${bins[first]}`, before(column, bins[last])];
}

/**
 * Such as "18 to 64", or "3 to 6 days".
 * @param {Column} column
 * @param {string[]} limits
 */
export function spanInWords(column, limits = limitsOf(column)) {
  // A year has no separator.
  const large = limits.some((limit) => Math.abs(+limit) >= 10000);
  const [least, most] = limits.map((limit) => edgeInWords(column, limit, large));
  const key = hasLengths(column) ? "span_under" : "span";
  const span = least === most ? least : words(key, { least, most });
  const unit = column.since !== undefined && UNITS.get(`${column.type}`);
  return unit ? words(unit, { span }) : span;
}

/**
 * What a column with a type takes, such as "Enter a whole number from 0 to 120."
 * @param {Column} column
 * @param {(name: string) => string} labelOf
 */
export function wanted(column, labelOf) {
  const kind = words(`kind_${column.type}`);
  if (!column.bins) return words("enter", { kind });
  const span = spanInWords(column);
  if (column.since === undefined) return words("enter_within", { kind, span });
  const question = labelOf(column.since);
  return words(isNumeric(column) ? "enter_above" : "enter_after", { kind, span, question });
}

// Numbers, dates, months and times as people read and type them.

/** @import { Column } from "./twofold.js" */

/** What each type is called, and the unit of a difference. */
const WORDS = {
  integer: ["a whole number", ""],
  decimal: ["a number", ""],
  date: ["a date", " days"],
  month: ["a month", " months"],
  time: ["a time", " minutes"],
  timestamp: ["a date and time", ""],
  duration: ["hours and minutes", ""],
};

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
 * The last value below an edge, spelled as edges are.
 * @param {Column} column
 * @param {string | number} edge
 */
function before(column, edge) {
  const { type, digits = 0 } = column;
  if (hasLengths(column)) return `under ${edge}`;
  if (hasNumericEdges(column)) return (+edge - 10 ** -digits).toFixed(digits);
  const moment = type === "time" ? `2000-01-01T${edge}Z` : `${edge}`;
  const earlier = new Date(Date.parse(moment) - 1).toISOString();
  return type === "time" ? earlier.slice(11, 16) : earlier.slice(0, type === "month" ? 7 : 10);
}

/**
 * @param {Column} column
 * @param {string} value
 * @param {boolean} useGrouping
 */
function inWords(column, value, useGrouping) {
  if (hasLengths(column)) return value.replace(/:00$/, "");
  if (hasNumericEdges(column)) {
    return (+value).toLocaleString("en", { maximumFractionDigits: 12, useGrouping });
  }
  if (column.type === "time") return `${value}`;
  const day = column.type === "month" ? undefined : "numeric";
  const date = new Date(value);
  return date.toLocaleDateString("en-GB", { day, month: "long", year: "numeric", timeZone: "UTC" });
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
  const [least, most] = limits.map((limit) => inWords(column, limit, large));
  const unit = column.since !== undefined && column.type ? WORDS[column.type][1] : "";
  return `${least === most ? least : `${least} to ${most}`}${unit}`;
}

/**
 * What a column with a type takes, such as "a whole number from 0 to 120".
 * @param {Column} column
 * @param {(name: string) => string} labelOf
 */
export function wanted(column, labelOf) {
  const [noun] = WORDS[column.type ?? "decimal"];
  if (!column.bins) return noun;
  if (column.since === undefined) return `${noun} from ${spanInWords(column)}`;
  const relation = isNumeric(column) ? "above" : "after";
  return `${noun} that is ${spanInWords(column)} ${relation} your answer to “${labelOf(column.since)}”`;
}

/**
 * A typed number in plain notation. It is null if the text is no number of the column, or could be
 * two: 1,234 where there are three decimals, and 45.000 where there are fewer.
 * @param {Column} column
 * @param {string} typed
 */
export function plainNumber({ type, digits = 0 }, typed) {
  let text = typed.normalize("NFKC").replace("−", "-");
  if (digits >= 3 && /^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return null;
  if (digits < 3 && /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(text)) return null;
  if (/^[+-]?[1-9]\d{0,2}([ ,'’]\d{3})+(\.\d*)?$/.test(text)) text = text.replace(/[ ,'’]/g, "");
  text = text.replace(",", ".");
  const form = type === "integer" ? /^[+-]?\d+$/ : /^[+-]?(\d+\.?\d*|\.\d+)$/;
  return form.test(text) ? text : null;
}

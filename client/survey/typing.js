// Reads numbers and dates as people type them in the survey's language.

import { languageTag, numeral, words } from "./language.js";
import { isNumeric } from "./scales.js";

/** @import { Column } from "./twofold.js" */

/** Arabic and Persian keyboards have these digits, whatever the survey's language. */
const OTHER_DIGITS = ["٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹"];

/**
 * With the digits 0 to 9, one kind of space and of minus sign, and no marks of direction.
 * @param {string} typed
 */
function plainCharacters(typed) {
  const own = Array.from({ length: 10 }, (_, digit) => numeral(digit));
  const digits = [...own, ...OTHER_DIGITS.join("")];
  return [...typed.normalize("NFKC").replace(/\p{Cf}/gu, "")]
    .map((character) => (digits.includes(character) ? digits.indexOf(character) % 10 : character))
    .join("")
    .replace("−", "-")
    .trim();
}

/**
 * A typed number in plain notation, or null. The language decides what 1.200 and 1,200 are. A mark
 * that cannot separate thousands is a decimal mark, since a phone may offer only the other one.
 * @param {Column} column
 * @param {string} typed
 */
function plainNumber({ type, digits = 0 }, typed) {
  const format = new Intl.NumberFormat(languageTag(), { numberingSystem: "latn" });
  const marks = new Map(format.formatToParts(1234567.5).map((part) => [part.type, part.value]));
  const text = typed.replace("٫", `${marks.get("decimal")}`).replace(/[٬'’]/g, " ");
  const group = `[ ${marks.get("group")}]`;
  const grouped = new RegExp(`^[+-]?[1-9]\\d{0,2}(${group}\\d{2,3})*${group}\\d{3}(?=$|[.,])`);
  const [whole = ""] = grouped.exec(text) ?? [];
  const rest = text.slice(whole.length);
  if (whole && rest && rest[0] !== marks.get("decimal")) return null;
  // It looks like thousands in another language, and is no likely decimal in this one.
  const [, mark] = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/.exec(whole ? "" : text) ?? [];
  if (mark && (mark !== marks.get("decimal") || digits < 3)) return null;
  const plain = whole.replace(/[^\d+-]/g, "") + rest.replace(",", ".");
  const form = type === "integer" ? /^[+-]?\d+$/ : /^[+-]?(\d+\.?\d*|\.\d+)$/;
  return form.test(plain) ? plain : null;
}

/**
 * The parts of a date or month as the language writes it, with the marks between them.
 * @param {Column} column
 */
function dateParts({ type }) {
  const day = type === "month" ? undefined : "2-digit";
  /** @type {Intl.DateTimeFormatOptions} */
  const options = { year: "numeric", month: "2-digit", day, calendar: "gregory" };
  return new Intl.DateTimeFormat(languageTag(), options).formatToParts(0);
}

/**
 * A typed date or month as YYYY-MM-DD or YYYY-MM, or null. A year that comes first is followed by
 * the month in every language.
 * @param {Column} column
 * @param {string} typed
 */
function plainDate(column, typed) {
  const numbers = typed.split(/[-./\s年月日]+/).filter(Boolean);
  const usual = ["year", "month", "day"].slice(0, column.type === "month" ? 2 : 3);
  const own = dateParts(column).flatMap(({ type }) => (usual.includes(type) ? `${type}` : []));
  const order = numbers[0]?.length === 4 ? usual : own;
  if (numbers.length !== usual.length) return null;
  const [year, ...rest] = usual.map((part) => numbers[order.indexOf(part)]);
  const plain = [year, ...rest.map((number) => number.padStart(2, "0"))].join("-");
  if (!/^\d{4}(-\d\d)+$/.test(plain)) return null;
  return new Date(plain).toJSON()?.startsWith(plain) ? plain : null;
}

/**
 * Whether the browser's picker asks for this column. A picker orders day and month by the device's
 * language, so it is used for dates only in plain English, which has no one order.
 * @param {Column} column
 */
export const hasPicker = ({ type = "decimal" }) =>
  type === "time" || (["date", "month", "timestamp"].includes(type) && languageTag() === "en");

/**
 * How to type an answer, such as "TT.MM.JJJJ". Empty for numbers and text.
 * @param {Column} column
 */
export function patternOf(column) {
  const { type } = column;
  if (type === "time" || type === "duration") return words("pattern_time");
  if (!type || isNumeric(column)) return "";
  const date = dateParts(column)
    .map((part) =>
      ["year", "month", "day"].includes(part.type) ? words(`pattern_${part.type}`) : part.value,
    )
    .join("");
  return type === "timestamp" ? `${date} ${words("pattern_time")}` : date;
}

/**
 * A typed answer as the client takes it, or null if it is none of the column's type.
 * @param {Column} column
 * @param {string} typed
 */
export function plainAnswer(column, typed) {
  if (!column.type) return typed;
  const text = plainCharacters(typed);
  if (isNumeric(column)) return plainNumber(column, text);
  if (column.type === "date" || column.type === "month") return plainDate(column, text);
  if (column.type !== "timestamp") return /^-?\d+(:[0-5]\d){1,2}$/.test(text) ? text : null;
  const [, day = "", time = ""] =
    /^(.+?)[T,\s]+((?:[01]?\d|2[0-3])(?::[0-5]\d){1,2})$/.exec(text) ?? [];
  const date = plainDate(column, day);
  return date && `${date}T${time.replace(/^\d:/, "0$&")}`;
}

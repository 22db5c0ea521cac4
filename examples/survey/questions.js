// The questions of a plan: which of them apply, and whether their answers will do.
// A question that is not shown has a missing answer, which is randomized like any other.

import { makeField } from "./field.js";
import { wanted } from "./scales.js";

/** @import { Column, Plan, PublishedColumn, Randomizer } from "./twofold.js" */

/**
 * @typedef {object} Question
 * @property {Column} column
 * @property {[string, (string | number)[]][]} conditions Other columns, and where this one applies.
 * @property {boolean} optional
 * @property {string} demand What to enter, if it is typed and not free text.
 * @property {ReturnType<typeof makeField>} field
 */

/** @typedef {ReturnType<Randomizer["locate"]>} Place */

/** @type {Place} */
const MISSING = { value: null, binned: false, outside: false };

/**
 * @param {Plan} plan
 * @param {string} name
 * @returns {PublishedColumn}
 */
export const publishedOf = (plan, name) =>
  plan.publishing?.columns.find((column) => column.name === name) ?? { name };

/**
 * The team's words for a column, or else its name as words.
 * @param {Plan} plan
 * @param {string} name
 */
export const labelOf = (plan, name) =>
  publishedOf(plan, name).label ?? name.replace(/_+/g, " ").replace(/^./u, (c) => c.toUpperCase());

/**
 * @param {Plan} plan
 * @param {Column} column
 * @param {string} id
 * @returns {Question}
 */
function makeQuestion(plan, column, id) {
  const published = publishedOf(plan, column.name);
  const stated = Object.entries(published.applies_if ?? {});
  /** @param {string} name */
  const isKept = (name) => plan.schema.columns.some((c) => c.name === name && c.role === "keep");
  // If a protected answer could hide a kept question, the gap in the report would give it away.
  const conditions = stated.filter(([name]) => column.role === "protect" || isKept(name));
  const nullable = plan.publishing ? published.nullable : column.nullable;
  const needed = plan.schema.columns.some((c) => c.since === column.name && !c.nullable);
  const free = !column.values && !column.bins && !needed;
  const optional = Boolean(nullable) || free || conditions.length < stated.length;
  const demand = column.type ? `Enter ${wanted(column, (name) => labelOf(plan, name))}.` : "";
  const label = labelOf(plan, column.name);
  const field = makeField(column, { id, label, hint: demand, optional });
  return { column, conditions, optional, demand, field };
}

/**
 * In the schema's order, except that each waits for those that it rests on.
 * @param {Question[]} questions
 */
function inOrder(questions) {
  const waiting = new Map(questions.map((question) => [question.column.name, question]));
  /** @param {Question} question */
  const isReady = ({ column: { since }, conditions }) =>
    !(since !== undefined && waiting.has(since)) && !conditions.some(([name]) => waiting.has(name));
  return questions.map(() => {
    const next = [...waiting.values()].find(isReady);
    if (!next) throw new Error("the plan's questions rest on each other in a cycle.");
    waiting.delete(next.column.name);
    return next;
  });
}

export class Questions {
  #randomizer;
  #questions;
  /** @type {Set<Question>} Those that show an error, which follows the answer as it is typed. */
  #marked = new Set();

  /**
   * @param {Plan} plan
   * @param {Randomizer} randomizer
   * @param {HTMLElement} parent Its content is replaced.
   */
  constructor(plan, randomizer, parent) {
    this.#randomizer = randomizer;
    const columns = plan.schema.columns.filter(({ role, time_of }) => role !== "drop" && !time_of);
    this.#questions = inOrder(columns.map((column, i) => makeQuestion(plan, column, `q${i}`)));
    parent.replaceChildren(...this.#questions.map(({ field }) => field.node));
    parent.oninput = parent.onchange = () => void this.#update();
    this.#update();
  }

  /**
   * The arguments of `Randomizer.report`. If an answer will not do, this marks it, moves to the
   * first such question, and returns null.
   */
  read() {
    this.#marked = new Set(this.#questions);
    const values = this.#update();
    const [first] = this.#marked;
    first?.field.focus();
    if (first) return null;
    /** @param {Column["role"]} role */
    const having = (role) =>
      Object.fromEntries(
        this.#questions
          .filter(({ column }) => column.role === role)
          .map(({ column }) => [column.name, values[column.name]]),
      );
    return { answers: having("protect"), kept: having("keep") };
  }

  /** Shows the questions that apply, brings the errors up to date, and returns every answer. */
  #update() {
    /** @type {Record<string, string>} */
    const values = Object.create(null);
    /** @type {Map<string, Place>} Only answers that will do have a place. */
    const places = new Map();
    /** @type {(condition: Question["conditions"][number]) => boolean} */
    const holds = ([name, allowed]) =>
      places.has(name) && allowed.includes(places.get(name)?.value ?? "");
    for (const question of this.#questions) {
      const { column, conditions, field } = question;
      const counted = column.since === undefined || places.get(column.since)?.binned;
      field.node.hidden = !counted || !conditions.every(holds);
      const text = field.node.hidden ? "" : field.read();
      values[column.name] = text ?? "";
      const place = field.node.hidden ? MISSING : text !== null && this.#place(question, values);
      if (place) {
        places.set(column.name, place);
        this.#marked.delete(question);
      }
      field.mark(this.#marked.has(question) ? problemOf(question, text) : "");
    }
    return values;
  }

  /**
   * Where an answer falls, or null if it will not do.
   * @param {Question} question
   * @param {Record<string, string>} values
   * @returns {Place | null}
   */
  #place({ column, optional }, values) {
    const text = values[column.name];
    if (text === "" && !optional) return null;
    if (!column.values && !column.bins) return { ...MISSING, binned: text !== "" };
    try {
      const place = this.#randomizer.locate(column.name, values);
      return place.outside || (place.value === null && !optional) ? null : place;
    } catch {
      return null;
    }
  }
}

/**
 * @param {Question} question
 * @param {string | null} text
 */
function problemOf({ demand }, text) {
  if (!demand) return "Please choose an answer.";
  return text === "" ? "Please answer this question." : `Please check this answer. ${demand}`;
}

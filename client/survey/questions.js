// The questions of a plan: which of them apply, and whether their answers will do.
// A question that is not shown has a missing answer, which is randomized like any other.

import { makeField } from "./field.js";
import { words } from "./language.js";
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
 * @param {() => void} onChange
 * @returns {Question}
 */
function makeQuestion(plan, column, id, onChange) {
  const published = publishedOf(plan, column.name);
  const conditions = Object.entries(published.applies_if ?? {});
  /** @param {string} name */
  const isKept = (name) => plan.schema.columns.some((c) => c.name === name && c.role === "keep");
  // If a protected answer could hide a kept question, the gap in the report would give it away.
  if (column.role === "keep" && !conditions.every(([name]) => isKept(name))) {
    throw new Error(`the kept question "${column.name}" depends on a protected answer.`);
  }
  const nullable = plan.publishing ? published.nullable : column.nullable;
  const needed = plan.schema.columns.some((c) => c.since === column.name && !c.nullable);
  const free = !column.values && !column.bins && !needed;
  const optional = Boolean(nullable) || free;
  const demand = column.type ? wanted(column, (name) => labelOf(plan, name)) : "";
  const label = labelOf(plan, column.name);
  const field = makeField(column, { id, label, hint: demand, optional }, onChange);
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
  /** @type {Map<Question, string>} Answers that have left the controls, and are not shown again. */
  #concealed = new Map();

  /**
   * @param {Plan} plan
   * @param {Randomizer} randomizer
   * @param {HTMLElement} parent Its content is replaced.
   */
  constructor(plan, randomizer, parent) {
    this.#randomizer = randomizer;
    const columns = plan.schema.columns.filter(({ role, time_of }) => role !== "drop" && !time_of);
    /** @type {Question[]} */
    const made = columns.map((column, i) =>
      makeQuestion(plan, column, `q${i}`, () => this.#reopen(made[i])),
    );
    this.#questions = inOrder(made);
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
    const { values } = this.#update();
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

  /** Whether a control shows an answer, or a part of one. */
  get showsAnswers() {
    return this.#questions.some(({ field }) => field.read() !== "");
  }

  /**
   * Empties every control, and remembers the answers that will do. Nobody can read them again, since
   * whoever touches the device next may be somebody else.
   */
  conceal() {
    const { values, places } = this.#update();
    for (const question of this.#questions) {
      const { name } = question.column;
      if (values[name] !== "" && places.has(name)) this.#concealed.set(question, values[name]);
      question.field.clear();
    }
    this.#marked.clear();
    this.#update();
  }

  /** Moves to the first question that has no answer, and returns whether there is one. */
  focusOpen() {
    const open = this.#questions.find((one) => !one.field.node.hidden && !this.#concealed.has(one));
    open?.field.focus();
    return open !== undefined;
  }

  /** @param {Question} question */
  #reopen(question) {
    this.#concealed.delete(question);
    this.#update();
    question.field.focus();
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
      const applies = counted && conditions.every(holds);
      if (!applies) this.#concealed.delete(question);
      const concealed = this.#concealed.get(question);
      // That a follow-up question was answered would tell the answer that led to it.
      field.node.hidden = !applies || (concealed !== undefined && conditions.length > 0);
      field.cover(concealed !== undefined);
      const text = applies ? (concealed ?? field.read()) : "";
      values[column.name] = text ?? "";
      const place = applies ? text !== null && this.#place(question, values) : MISSING;
      field.echo(concealed === undefined ? text : null);
      if (place) {
        places.set(column.name, place);
        this.#marked.delete(question);
      }
      field.mark(this.#marked.has(question) ? problemOf(question, text) : "");
    }
    return { values, places };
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
  if (!demand) return words("please_choose");
  return text === "" ? words("please_answer") : `${words("please_check")} ${demand}`;
}

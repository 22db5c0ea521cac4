// A plan and a report in words that need no statistics.

import { chancesOf, countsUsed, extremes, mostCertainty } from "./chances.js";
import { element } from "./dom.js";
import { labelOf, publishedOf } from "./questions.js";
import { limitsOf, spanInWords } from "./scales.js";

/** @import { Plan, Randomizer, Report } from "./twofold.js" */

/**
 * Such as "2", or "2 to 3".
 * @param {number[]} numbers
 * @param {(number: number) => string} spell
 */
function span(numbers, spell = (number) => `${number}`) {
  const [least, most] = extremes(numbers).map(spell);
  return least === most ? least : `${least} to ${most}`;
}

/**
 * Such as "75 times in 100".
 * @param {number[]} chances
 */
function times(chances) {
  /** @param {number} chance */
  const spell = (chance) =>
    chance >= 0.995 ? "more than 99" : chance < 0.005 ? "less than 1" : (100 * chance).toFixed();
  const text = span(chances, spell);
  return `${text} ${text.endsWith(" 1") || text === "1" ? "time" : "times"} in 100`;
}

/**
 * @param {string} lead
 * @param {string} rest
 */
const point = (lead, rest) => element("p", {}, element("strong", {}, lead), " ", rest);

/**
 * @param {Plan} plan
 * @param {ReturnType<typeof chancesOf>} chances
 */
function howUsed(plan, chances) {
  const counts = countsUsed(plan);
  const twice = plan.forms.some(({ ask }) => ask > chances.length);
  const listed = plan.questions.some(({ width }) => width > 1);
  const binned = plan.schema.columns.some(({ role, bins }) => role === "protect" && bins);
  const scrambled = point(
    "This device scrambles your answers at random. Only the result, your report, is sent.",
    (listed ? "It sends a list of possible answers, which may or may not have yours. " : "") +
      `For a question that is used, your true answer is sent ${times(chances.flatMap((c) => c.truth))}. ` +
      `Each answer that you did not give is sent ${times(chances.flatMap((c) => c.falsehood))}.` +
      (twice ? " This is done twice for each question." : "") +
      (binned ? " Numbers, dates and times are sent only as ranges." : ""),
  );
  if (counts.every((count) => count >= chances.length)) return [scrambled];
  const sampled = point(
    `Your report uses only ${span(counts)} of the ${chances.length} protected questions.`,
    "They are picked at random, and your other answers never leave this device. That limits how " +
      "much can be learnt about you. Other people’s reports cover the other questions.",
  );
  return [scrambled, sampled];
}

/** @param {number} epsilon */
function whatIsLearnt(epsilon) {
  const percent = Math.ceil(100 * mostCertainty(epsilon));
  if (percent > 99) {
    return point(
      "The protection in this survey is weak.",
      "Somebody who sees your report may be more than 99% sure of what you answered.",
    );
  }
  return point(
    "The team cannot be certain what you answered.",
    "Somebody who thought it was 50–50 between two answers can be at most " +
      `${percent}% sure after seeing your report.`,
  );
}

/**
 * The paragraphs above the questions, and the entries of the list of figures.
 * @param {Plan} plan
 * @param {number} epsilon What the plan's thresholds spend, whatever it states.
 */
export function explainPlan(plan, epsilon) {
  const chances = chancesOf(plan);
  const paragraphs = [
    ...(chances.length > 0 ? howUsed(plan, chances) : []),
    whatIsLearnt(epsilon),
    point(
      "The team can learn what is common among many people.",
      "It may also know that you took part, and which report is yours.",
    ),
  ];
  if (plan.schema.columns.some(({ role }) => role === "keep")) {
    const text =
      "Questions marked “Not protected” are the exception: the team reads those answers.";
    paragraphs.push(element("p", { className: "caution" }, text));
  }
  const figures = chances.flatMap(({ name, used, truth, falsehood }) => [
    element("dt", { dir: "auto" }, labelOf(plan, name)),
    element(
      "dd",
      {},
      `${used > 1 - 1e-9 ? "Always used" : `Used ${times([used])}`}. Your answer is then sent ` +
        `${times(truth)}, and each other answer ${times(falsehood)}.`,
    ),
  ]);
  return { paragraphs, figures };
}

/**
 * A value as `Randomizer.describe` gives it, with a bin in words.
 * @param {Plan} plan
 * @param {string} name
 * @param {string | null} value
 */
function valueInWords(plan, name, value) {
  const column = plan.schema.columns.find((column) => column.name === name);
  const bin = column?.bins?.findIndex((edge, i, bins) => value === `[${edge}, ${bins[i + 1]})`);
  if (!column || bin === undefined || bin < 0) return value ?? "no answer";
  const band = publishedOf(plan, name).bands?.[bin];
  return band ?? spanInWords(column, limitsOf(column, bin, bin + 1));
}

/**
 * @param {Plan} plan
 * @param {Randomizer} randomizer
 * @param {Report} report
 */
export function explainReport(plan, randomizer, report) {
  const scrambled = randomizer
    .describe(report)
    .flatMap(({ columns, values }) => [
      element("dt", { dir: "auto" }, columns.map((name) => labelOf(plan, name)).join(" · ")),
      ...values.map((row) =>
        element("dd", {}, row.map((value, i) => valueInWords(plan, columns[i], value)).join(" · ")),
      ),
    ]);
  const kept = Object.entries(report.kept ?? {}).flatMap(([name, value]) => [
    element("dt", { dir: "auto" }, labelOf(plan, name)),
    element("dd", {}, `As you gave it: ${value || "no answer"}`),
  ]);
  return [
    element("p", {}, "Scrambled answers may or may not be the ones that you gave."),
    element("dl", {}, ...scrambled, ...kept),
  ];
}

// A plan and a report in words that need no statistics.

import { chancesOf, countsUsed, extremes, mostCertainty } from "./chances.js";
import { element } from "./dom.js";
import { numeral, words } from "./language.js";
import { labelOf, publishedOf } from "./questions.js";
import { limitsOf, spanInWords } from "./scales.js";

/** @import { Plan, Randomizer, Report } from "./twofold.js" */

/** @param {number} share */
const percent = (share) => numeral(share, { style: "percent", maximumFractionDigits: 0 });

/**
 * Such as "2", or "2 to 3".
 * @param {number[]} numbers
 * @param {(number: number) => string} spell
 */
function span(numbers, spell = (number) => numeral(number)) {
  const [least, most] = extremes(numbers).map(spell);
  return least === most ? least : words("span", { least, most });
}

/**
 * Such as "75%". A chance is never rounded to certainty.
 * @param {number[]} chances
 */
const often = (chances) =>
  span(chances, (chance) => {
    if (chance >= 0.995) return words("more_than", { number: percent(0.99) });
    return chance < 0.005 ? words("less_than", { number: percent(0.01) }) : percent(chance);
  });

/**
 * Sentences on what a report holds.
 * @param {Plan} plan
 * @param {ReturnType<typeof chancesOf>} chances
 */
function howUsed(plan, chances) {
  if (chances.length === 0) return [];
  const counts = countsUsed(plan);
  const truth = often(chances.flatMap((one) => one.truth));
  const falsehood = often(chances.flatMap((one) => one.falsehood));
  return [
    counts.some((count) => count < chances.length) &&
      words("sampled", { count: span(counts), total: numeral(chances.length) }),
    plan.questions.some(({ width }) => width > 1) && words("listed"),
    words("chances", { truth, falsehood }),
    plan.forms.some(({ ask }) => ask > chances.length) && words("twice"),
    plan.schema.columns.some(({ role, bins }) => role === "protect" && bins) && words("ranges"),
  ].filter((sentence) => sentence !== false);
}

/**
 * The three sentences above the questions, and what is shown on request: paragraphs, and the
 * entries of the list of figures.
 * @param {Plan} plan
 * @param {number} epsilon What the plan's thresholds spend, whatever it states.
 */
export function explainPlan(plan, epsilon) {
  const chances = chancesOf(plan);
  const certainty = Math.ceil(100 * mostCertainty(epsilon)) / 100;
  const keeps = plan.schema.columns.some(({ role }) => role === "keep");
  const summary = [
    words("scrambles"),
    certainty > 0.99 ? words("weak") : words("uncertain", { percent: percent(certainty) }),
    words(keeps ? "kept_exception" : "common"),
  ];
  const rest = [...howUsed(plan, chances), ...(keeps ? [words("common")] : []), words("took_part")];
  const figures = chances.flatMap(({ name, used, truth, falsehood }) => [
    element("dt", { dir: "auto" }, labelOf(plan, name)),
    element(
      "dd",
      {},
      words("figures", {
        used: used > 1 - 1e-9 ? percent(1) : often([used]),
        truth: often(truth),
        falsehood: often(falsehood),
      }),
    ),
  ]);
  const paragraphs = rest.map((sentence) => element("p", {}, sentence));
  return { summary: summary.join(" "), paragraphs, figures };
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
  if (!column || bin === undefined || bin < 0) return value ?? words("no_answer");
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
    element("dd", {}, words("as_given", { value: value || words("no_answer") })),
  ]);
  return [element("p", {}, words("may_differ")), element("dl", {}, ...scrambled, ...kept)];
}

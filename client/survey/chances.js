// What a plan does with each answer, as probabilities. Nothing here depends on anybody's answers.

/** @import { Column, Plan, Question } from "./twofold.js" */

const CERTAIN = 2 ** 53;

/**
 * For one column, how likely it is that a report uses it. `truth` is the chance that a question on
 * it then shows the true value, and `falsehood` that it shows a given other one. Each is the least
 * and the most over the values, which differ only under a matrix.
 * @typedef {{ name: string, used: number, truth: number[], falsehood: number[] }} Chances
 */

/** @param {Column} column */
const sizeOf = ({ bins, special = [], values = [], nullable }) =>
  (bins ? bins.length - 1 + special.length : values.length) + (nullable ? 1 : 0);

/**
 * The chance that `draws` different codes out of `all` include one of `marked` codes.
 * @param {number} draws
 * @param {number} marked
 * @param {number} all
 */
function hits(draws, marked, all) {
  let misses = 1;
  for (let i = 0; i < draws; i++) misses *= Math.max(0, 1 - marked / (all - i));
  return 1 - misses;
}

/** @param {number[]} numbers */
export const extremes = (numbers) => [
  numbers.reduce((a, b) => Math.min(a, b)),
  numbers.reduce((a, b) => Math.max(a, b)),
];

/**
 * A set can show a column's true value without the true code, inside a false combination.
 * @param {Question} question
 * @param {Column} column
 */
function shownBy({ size, width, threshold = 0, matrix }, column) {
  if (matrix) {
    const rows = matrix.map((row) => row.map((weight) => weight / CERTAIN));
    return {
      truth: rows.map((row, x) => row[x]),
      falsehood: rows.flatMap((row, x) => row.filter((_, y) => y !== x)),
    };
  }
  const honest = threshold / CERTAIN;
  const alike = size / sizeOf(column);
  return {
    truth: [honest + (1 - honest) * hits(width, alike - 1, size - 1)],
    falsehood: [
      honest * hits(width - 1, alike, size - 1) + (1 - honest) * hits(width, alike, size - 1),
    ],
  };
}

/**
 * The chances of each column that some question asks about.
 * @param {Plan} plan
 * @returns {Chances[]}
 */
export function chancesOf({ schema, questions, forms }) {
  const total = forms.reduce((sum, { weight }) => sum + weight, 0);
  return schema.columns.flatMap((column) => {
    const chances = { name: column.name, used: 0, truth: [0, 0], falsehood: [0, 0] };
    const asked = forms.flatMap((form) => {
      const share = form.weight / total;
      const asking = form.questions.filter((q) => questions[q].columns.includes(column.name));
      chances.used += share * hits(form.ask, asking.length, form.questions.length);
      return asking.map((q) => ({ q, rate: (share * form.ask) / form.questions.length }));
    });
    if (chances.used === 0 || sizeOf(column) < 2) return [];
    const rates = asked.reduce((sum, { rate }) => sum + rate, 0);
    for (const { q, rate } of asked) {
      const shown = shownBy(questions[q], column);
      for (const side of /** @type {const} */ (["truth", "falsehood"])) {
        extremes(shown[side]).forEach((end, i) => (chances[side][i] += (end * rate) / rates));
      }
    }
    return [chances];
  });
}

/**
 * For each form, the fewest and the most columns that one report uses.
 * @param {Plan} plan
 */
export function countsUsed({ questions, forms }) {
  return forms.flatMap((form) => {
    const groups = form.questions.map((q) => questions[q].columns);
    groups.sort((a, b) => a.length - b.length);
    const ends = [groups.slice(0, form.ask), groups.slice(groups.length - form.ask)];
    return ends.map((asked) => new Set(asked.flat()).size);
  });
}

/**
 * How sure a report can make somebody who thought two sets of answers equally likely.
 * @param {number} epsilon
 */
export const mostCertainty = (epsilon) => 1 / (1 + Math.exp(-epsilon));

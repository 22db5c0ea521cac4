// What will be reliable at the chosen budget.

import { ask } from "./answers.js";
import { button, waiting } from "./controls.js";
import { wayToColumn } from "./describe.js";
import { notes, problem } from "./messages.js";
import { schema, schemaOption } from "./schema.js";
import { h } from "./view.js";
import { capitalized, counted, whole } from "./words.js";
import { goTo, input, table } from "./work.js";

/** @import { Answer } from "./answers.js" */
/** @import { Json, Message } from "./server.js" */

/** The number of people, or of other units. */
export function headcount() {
  const { unit, missing } = schema().document;
  const key = [input(), unit?.id ?? unit, missing];
  return ask("headcount", { ...input(), ...schemaOption() }, { key, scope: key });
}

/** Such as "1,500 households". */
export function peopleInWords() {
  const { people, unit } = headcount().value;
  if (schema().document.tables) return `${counted(people, "row")} of ${unit}`;
  return unit === "person" ? counted(people, "person", "people") : counted(people, unit);
}

/** @returns {Answer} */
export function outlook() {
  const count = headcount();
  if (!count.value) return count;
  const { epsilon, trust, data } = table();
  const tables = schema().document.tables ? data : undefined;
  const options = { ...schemaOption(), epsilon, trust, rows: count.value.people, tables };
  return ask("outlook", options, { scope: [data, table().text] });
}

/** @param {string} grade */
const classOf = (grade) => grade.replace(" ", "-");

/**
 * @param {string} title
 * @param {{ grade: string, count: number }[]} grades
 */
function gradeBar(title, grades) {
  const present = grades.filter(({ count }) => count > 0);
  return (
    present.length > 0 &&
    h(
      "div.grades",
      {},
      h(
        "p",
        {},
        h("strong", {}, `${title}: `),
        present.map(({ grade, count }) => `${whole(count)} ${grade}`).join(", "),
      ),
      h(
        "div.stack",
        {},
        present.map(({ grade, count }) =>
          h("span", { class: classOf(grade), style: { flexGrow: count } }),
        ),
      ),
    )
  );
}

/** @param {Json} column */
const columnRow = ({ name, margin, grade, assumed }) =>
  h(
    "tr",
    { key: name },
    h("th", { scope: "row" }, h("bdi", {}, name), assumed && h("span.quiet", {}, " (a guess)")),
    h("td.number", {}, `± ${(100 * margin).toFixed(margin < 0.001 ? 3 : 1)}`),
    h("td", {}, h("span.grade", { class: classOf(grade) }, capitalized(grade))),
  );

/** @param {Json} forecast */
const forecastView = (forecast) => [
  h(
    "div",
    { role: "status" },
    gradeBar("Columns", forecast.column_grades),
    gradeBar("Pairs of columns", forecast.pair_grades),
  ),
  h(
    "div.scroll.tall",
    { tabindex: 0, role: "group", "aria-label": "The forecast for each column" },
    h(
      "table.list",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("th", { scope: "col" }, "Column"),
          h("th.number", { scope: "col" }, "Margin of a share, in points"),
          h("th", { scope: "col" }, "Grade"),
        ),
      ),
      h("tbody", {}, forecast.columns.map(columnRow)),
    ),
  ),
  h("p.hint", {}, forecast.legend),
];

/** @param {Message | undefined} obstacle What is wrong with the description. */
export function forecastPanel(obstacle) {
  /** @type {Answer} */
  const answer = obstacle ? { problem: obstacle, notes: [], pending: false } : outlook();
  const back = button("Go to the description", () => goTo("describe"));
  // An ε that is out of range is shown beside its own box.
  const failure = answer.problem?.options?.includes("epsilon") ? undefined : answer.problem;
  return h(
    "section.card.forecast",
    { "aria-busy": answer.pending },
    h(
      "div.title",
      {},
      h("h2", {}, "What will be reliable"),
      answer.value && h("span.quiet", {}, `For ${peopleInWords()}`),
    ),
    problem(failure, wayToColumn(failure) || (obstacle && back)),
    answer.progress && waiting("Working out the forecast", answer.progress),
    h("div.answer", {}, answer.value && forecastView(answer.value), notes(answer.notes)),
  );
}

// The account of what all releases of the same people have spent.

import { ask, askAgain } from "./answers.js";
import { field, form, menu, plainChoices, textBox } from "./controls.js";
import { confirm } from "./dialog.js";
import { filesNear } from "./files.js";
import { notes, problem } from "./messages.js";
import { run } from "./server.js";
import { h } from "./view.js";
import { counted } from "./words.js";
import { beside, change, table } from "./work.js";

/** @import { Json, Message } from "./server.js" */

/** @type {Message | undefined} */
let refusal;

/** What the ledger holds, and would hold after a release at the chosen ε. */
export function account() {
  const { ledger, epsilon } = table();
  return ask("account", { ledger, epsilon }, { scope: ledger });
}

/** @param {Json} figures */
export function accountInWords({ spent, releases, cap, left }) {
  const past =
    releases === 0
      ? "No release has been entered yet."
      : `ε = ${spent} has been spent, in ${counted(releases, "release")}.`;
  return `${past} ${cap === null ? "The ledger has no limit." : `That leaves ${left} of the limit of ${cap}.`}`;
}

/** @param {number} cap */
async function setLimit(cap) {
  const before = account().value?.cap ?? Infinity;
  const body = h(
    "p",
    {},
    `It goes from ${before} to ${cap}, which weakens the promise to these people.`,
  );
  if (cap > before && !(await confirm("Raise the limit?", body, "Raise it"))) return;
  refusal = (await run("account", { ledger: table().ledger, cap })).problem;
  askAgain("account");
}

/** @param {Json} figures */
function meter({ spent, after, cap, fits }) {
  return [
    cap !== null &&
      h(
        "div.stack",
        {},
        h("span.spent", { style: { flexGrow: 1000 * spent } }),
        h("span", {
          class: fits ? "planned" : "over",
          style: { flexGrow: 1000 * (after - spent) },
        }),
        h("span", { style: { flexGrow: 1000 * Math.max(0, cap - after) } }),
      ),
    h(
      "p",
      { class: fits ? "quiet" : "caution" },
      `This release would bring the total to ${after}`,
      fits ? "." : ", which is past the limit. Choose a smaller ε.",
    ),
  ];
}

export function ledgerPanel() {
  const { ledger, data } = table();
  const answer = account();
  const ledgers = [
    ...new Set([`${beside(data)}.ledger.json`, ledger, ...filesNear(data, /ledger.*\.json$/i)]),
  ];
  return h(
    "section.card.ledger",
    {},
    h("h2", {}, "The ledger"),
    problem(answer.problem ?? refusal),
    notes(answer.notes),
    h(
      "div",
      { key: "sums" },
      answer.value && [h("p", {}, accountInWords(answer.value)), meter(answer.value)],
    ),
    h(
      "div.row",
      {},
      field(
        "Ledger",
        menu(plainChoices(ledgers), ledger, (path) => change(table(), { ledger: path })),
      ),
      form(
        field(
          "Limit",
          textBox({ name: "cap", class: "short", inputmode: "decimal", required: true }),
        ),
        "Set the limit",
        (values) => setLimit(Number(String(values.get("cap")).replace(",", ".")) || 0),
      ),
    ),
    h(
      "p.hint",
      {},
      "Every release of the same people adds up, so use one ledger for all their files.",
    ),
  );
}

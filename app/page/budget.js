// Step 3: whom to trust, and how much to spend.

import { ask } from "./answers.js";
import { button, forward, heading, stepBar, textBox } from "./controls.js";
import { unsettled } from "./describe.js";
import { forecastPanel, outlook } from "./forecast.js";
import { account, ledgerPanel } from "./ledger.js";
import { problem } from "./messages.js";
import { checkSchema, openSchema } from "./schema.js";
import { h } from "./view.js";
import { change, goTo, table } from "./work.js";

/** @import { Message } from "./server.js" */

/** Where the slider stops. Any other ε can be typed. */
const STOPS = [0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 4, 5, 6, 8, 10];

export const TRUSTS = {
  curator: {
    words: "You, as the curator",
    hint: "You hold the table anyway, so the noise is added to its counts. That needs far less noise. No published row is a real person.",
  },
  nobody: {
    words: "Nobody",
    hint: "Each person’s answers are randomized before anything is counted. Choose this if a rule demands it. It needs many more people.",
  },
};

/** What the chosen budget promises, in words. */
export const promise = () => ask("promise", { epsilon: table().epsilon });

/** @returns {Message | undefined} What is wrong with the description, once the schema is open. */
export const schemaProblem = () => checkSchema().problem ?? unsettled();

function trustPanel() {
  const choices = Object.entries(TRUSTS).map(([trust, { words, hint }]) =>
    h(
      "label.choice",
      {},
      h("input", {
        type: "radio",
        name: "trust",
        autocomplete: "off",
        checked: table().trust === trust,
        onchange: () => change(table(), { trust }),
      }),
      h("span", {}, h("strong", {}, words), h("span.hint", {}, hint)),
    ),
  );
  return h(
    "section.card",
    { role: "radiogroup", "aria-labelledby": "trust" },
    h("h2", { id: "trust" }, "Whom to trust"),
    choices,
  );
}

function epsilonPanel() {
  const { epsilon } = table();
  const { value, problem: failure } = promise();
  const distance = (/** @type {number} */ stop) => Math.abs(stop - epsilon);
  const nearest = STOPS.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
  const type = (/** @type {string} */ text) =>
    change(table(), { epsilon: Number(text.replace(",", ".")) || 0 });
  return h(
    "section.card",
    {},
    h("h2", {}, "How much to spend"),
    h(
      "p.quiet",
      {},
      "ε is your promise to the people in the table. It limits what the release can reveal about any one of them.",
    ),
    h(
      "div.epsilon",
      {},
      h(
        "label",
        {},
        "ε = ",
        textBox({ value: String(epsilon), inputmode: "decimal", "aria-invalid": !!failure }, type),
      ),
      h(
        "div",
        {},
        h("input", {
          type: "range",
          autocomplete: "off",
          max: STOPS.length - 1,
          value: STOPS.indexOf(nearest),
          "aria-label": "Slider for ε",
          "aria-valuetext": String(epsilon),
          oninput: (/** @type {any} */ event) =>
            change(table(), { epsilon: STOPS[event.target.value] }),
        }),
        h(
          "div.ends",
          { "aria-hidden": true },
          h("span", {}, "More private"),
          h("span", {}, "More accurate"),
        ),
      ),
    ),
    problem(failure),
    h(
      "div",
      { role: "status", key: "promise" },
      value && h("p", {}, value.meaning),
      value?.caution && h("p.caution", {}, value.caution),
    ),
  );
}

/** @returns {boolean} Whether the verbs have all accepted the description and the budget. */
export function budgetIsReady() {
  if (schemaProblem()) return false;
  const answers = [promise(), account(), outlook()];
  return answers.every(({ problem: failure, value }) => value && !failure) && account().value.fits;
}

export function budgetStep() {
  const top = heading(
    "Choose the budget",
    "Try any budget here. The forecast uses only your description and the number of people, so it spends nothing.",
  );
  const opened = openSchema();
  if (!opened.value) return [top, problem(opened.problem)];
  return [
    top,
    h(
      "div.halves",
      {},
      h("div", {}, trustPanel(), epsilonPanel()),
      h("div", {}, forecastPanel(schemaProblem()), ledgerPanel()),
    ),
    stepBar(
      button("Back", () => goTo("describe")),
      account().value?.fits === false && "The ledger has too little left for this ε.",
      forward("Prepare the release", budgetIsReady(), () => goTo("release")),
    ),
  ];
}

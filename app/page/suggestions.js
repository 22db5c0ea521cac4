// What a draft noticed in the data, to be accepted or rejected.

import { button } from "./controls.js";
import { at, edit } from "./schema.js";
import { h } from "./view.js";
import { conditionsInWords, joined } from "./words.js";

/** @import { Suggestion } from "./schema.js" */
/** @import { Json } from "./server.js" */

/** @param {string[]} names */
const quoted = (names) => joined(names.map((name) => `“${name}”`));

/** @type {Record<string, (name: string, keys: Json) => [string, string]>} A question, and why. */
const QUESTIONS = {
  applies_if: (name, keys) => [
    `Is “${name}” asked only where ${conditionsInWords(keys.applies_if)}?`,
    "It is missing everywhere else. Accept only if that is by design.",
  ],
  from: (name, keys) => [
    `Does “${name}” always follow from “${keys.from}”?`,
    "It does in the data. If you accept, it is computed and spends nothing.",
  ],
  since: (name, keys) => [
    `Is “${name}” never before “${keys.since}”?`,
    "If you accept, the time between them is protected, so their order is kept.",
  ],
  weight: (name) => [`Is “${name}” a sampling weight?`, "Its name and its numbers suggest so."],
  unit: (_, { unit }) => [
    `Do rows with the same ${quoted(unit.id)} belong together?`,
    [
      "That id repeats. If its rows are one person’s or one household’s, they are protected together.",
      unit.shared && `The same in all of them: ${quoted(unit.shared)}.`,
      unit.order_by && `They are in order of “${unit.order_by}”.`,
      unit.first && `In the first, ${conditionsInWords(unit.first)}.`,
    ]
      .filter(Boolean)
      .join(" "),
  ],
};

/** @param {Suggestion} suggestion */
export function suggestionCard({ path, kind, keys }) {
  const [question, why] = QUESTIONS[kind](at(path).name, keys);
  const [yes, no] =
    kind === "unit"
      ? ["Yes, protect them together", "No, each row is a different person"]
      : ["Accept", "Reject"];
  return h(
    "div.suggestion",
    { key: `${path} ${kind}`, role: "group", "aria-label": question, class: kind },
    h("p", {}, h("strong", {}, question), h("span.hint", {}, why)),
    h(
      "div.row",
      {},
      button(yes, () => edit({ edit: "accept", path, kind })),
      button(no, () => edit({ edit: "reject", path, kind })),
    ),
  );
}

// The controls that every screen uses.

import { h } from "./view.js";

/** @import { Child } from "./view.js" */
/** @import { Progress } from "./server.js" */

/** @typedef {Record<string, any>} Props */

/**
 * The second click of a double click does not count, unless the button `repeats`. Another button
 * may have taken the place of this one by then.
 * @param {Child} words
 * @param {() => unknown} action
 * @param {Props} props
 */
export function button(words, action, { repeats = false, ...props } = {}) {
  const onclick = (/** @type {UIEvent} */ event) =>
    void ((repeats || event.detail < 2) && action());
  return h("button", { type: "button", ...props, onclick }, words);
}

/**
 * A small button that shows a sign, and has a name for those who cannot see it.
 * @param {string} sign
 * @param {string} name
 * @param {() => unknown} action
 */
export const signButton = (sign, name, action, disabled = false) =>
  button(sign, action, { class: "sign", "aria-label": name, title: name, disabled });

/**
 * @param {Child} label
 * @param {Child} control
 * @param {Child} [hint]
 */
export const field = (label, control, hint) =>
  h("label.field", {}, h("span.label", {}, label), control, hint && h("span.hint", {}, hint));

/**
 * The browser is told not to remember what is typed, since that may be a cell.
 * @param {Props} props
 * @param {(text: string) => unknown} [action] Is told of the finished text.
 */
export const textBox = (props, action) =>
  h("input", {
    type: "text",
    autocomplete: "off",
    onchange: action && ((/** @type {any} */ event) => void action(event.target.value.trim())),
    ...props,
  });

/**
 * @param {[string, string][]} choices Each is a value and its words.
 * @param {string | undefined} chosen Undefined leaves the choice to the person, until it is sent.
 * @param {((value: string) => unknown) | undefined} action
 * @param {Props} props
 */
export const menu = (choices, chosen, action, props = {}) =>
  h(
    "select",
    {
      autocomplete: "off",
      onchange: action && ((/** @type {any} */ event) => void action(event.target.value)),
      ...props,
    },
    choices.map(([value, words]) =>
      h("option", chosen === undefined ? { value } : { value, selected: value === chosen }, words),
    ),
  );

/**
 * @param {string[]} names
 * @returns {[string, string][]} Choices that are their own words.
 */
export const plainChoices = (names) => names.map((name) => [name, name]);

/**
 * @param {Child} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} action
 * @param {Props} props
 */
export const tick = (label, checked, action, props = {}) =>
  h(
    "label.tick",
    {},
    h("input", {
      type: "checkbox",
      autocomplete: "off",
      checked,
      onchange: (/** @type {any} */ event) => void action(event.target.checked),
      ...props,
    }),
    h("span", {}, label),
  );

/**
 * Controls in a row, with a button that sends their values.
 * @param {Child} controls
 * @param {string} words
 * @param {(values: FormData) => unknown} action
 */
export const form = (controls, words, action) =>
  h(
    "form.row",
    {
      onsubmit(/** @type {any} */ event) {
        event.preventDefault();
        action(new FormData(event.target));
        event.target.reset();
      },
    },
    controls,
    h("button", {}, words),
  );

/**
 * A form with one box.
 * @param {string} label
 * @param {string} words
 * @param {(text: string) => unknown} action
 */
export const textForm = (label, words, action) =>
  form(field(label, textBox({ name: "text", required: true })), words, (values) =>
    action(String(values.get("text")).trim()),
  );

/**
 * @param {string[]} items
 * @param {(place: number) => unknown} remove
 */
export const chips = (items, remove) =>
  items.length > 0 &&
  h(
    "ul.chips",
    {},
    items.map((item, i) =>
      h(
        "li",
        { key: item },
        h("bdi", {}, item),
        signButton("×", `Remove ${item}`, () => remove(i)),
      ),
    ),
  );

/** @param {"Private" | "Public"} words */
export const mark = (words) => h("span.mark", { class: words.toLowerCase() }, words);

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const section = (title, ...children) =>
  h("section.part", { key: title }, h("h3", {}, title), children);

/**
 * A section of a few settings, with its title beside them.
 * @param {string} title
 * @param {Child[]} children
 */
export const settings = (title, ...children) =>
  h("section.part.settings", { key: title }, h("h3", {}, title), h("div", {}, children));

/**
 * A menu that must be chosen from before its form is sent.
 * @param {string} name
 * @param {[string, string][]} choices
 */
export const openMenu = (name, choices) =>
  menu([["", "Choose…"], ...choices], undefined, undefined, { name, required: true });

/**
 * @param {string} words
 * @param {Progress} [progress]
 */
export function waiting(words, progress) {
  const known = progress && progress.total > 0;
  return h(
    "div.waiting",
    { key: "waiting" },
    h("span", { role: "status" }, words),
    h("progress", {
      key: known ? "known" : "unknown",
      "aria-label": words,
      ...(known && { value: progress.done / progress.total }),
    }),
  );
}

/**
 * @param {[string, Child][]} facts
 */
export const factList = (facts) =>
  h(
    "dl.facts",
    {},
    facts.map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]),
  );

/**
 * @param {string} title
 * @param {Child} lead
 */
export const heading = (title, lead) =>
  h("div.heading", {}, h("h1", { tabindex: -1 }, title), h("p", {}, lead));

/**
 * The bar at the foot of a step.
 * @param {Child} back
 * @param {Child} status What stands in the way, or what is going on.
 * @param {Child} forward
 */
export const stepBar = (back, status, forward) =>
  h("div.bar", {}, h("div", {}, back), h("div.status", {}, status), h("div", {}, forward));

/**
 * The button that goes on. It can take the focus while it is not ready, so that it can be found.
 * @param {string} words
 * @param {boolean} ready
 * @param {() => unknown} action
 */
export const forward = (words, ready, action) =>
  button(words, () => ready && action(), { class: "primary", "aria-disabled": !ready });

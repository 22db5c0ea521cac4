// One question on the page: its label, its controls and its error.

import { element, say } from "./dom.js";
import { words } from "./language.js";
import { isNumeric, limitsOf, valueInWords } from "./scales.js";
import { hasPicker, patternOf, plainAnswer } from "./typing.js";

/** @import { Column } from "./twofold.js" */

/** More choices than this go into a list that opens. */
const MOST_BUTTONS = 12;

/**
 * `main` is what the question's label names, unless the controls are a group. `read` gives the
 * answer as the client takes it, "" for none, and null for one that cannot be read.
 * @typedef {{ nodes: Node[], main?: HTMLElement, read: () => string | null }} Controls
 */

/**
 * @param {string} id
 * @param {string[]} choices
 * @param {boolean} optional
 * @returns {Controls}
 */
function buttons(id, choices, optional) {
  const values = optional ? [...choices, ""] : choices;
  const inputs = values.map((value) => element("input", { type: "radio", name: id, value }));
  return {
    nodes: inputs.map((input) =>
      element(
        "label",
        { className: "choice" },
        input,
        element("bdi", {}, input.value || words("no_answer")),
      ),
    ),
    read: () => inputs.find(({ checked }) => checked)?.value ?? "",
  };
}

/**
 * @param {string[]} choices
 * @param {string} blank What the empty choice reads.
 */
function list(choices, blank) {
  const select = element("select", { className: "entry" }, new Option(blank, ""));
  for (const choice of choices) select.add(new Option(choice, choice));
  return { nodes: [select], main: select, read: () => select.value };
}

/**
 * @param {Column} column
 * @returns {Controls & { main: HTMLInputElement }}
 */
function box(column) {
  const { type, bins, since, special = [] } = column;
  // A spelling checker may send the text elsewhere.
  const input = element("input", { className: "entry", spellcheck: false, autocomplete: "off" });
  const limits = bins && since === undefined ? limitsOf(column) : null;
  if (isNumeric(column)) {
    // A phone's keys for numbers have no minus sign.
    if (limits && +limits[0] >= 0) input.inputMode = type === "integer" ? "numeric" : "decimal";
  } else if (hasPicker(column)) {
    const isMoment = type === "timestamp";
    input.setAttribute("type", isMoment ? "datetime-local" : `${type}`);
    if (limits && isMoment) [input.min, input.max] = [`${limits[0]}T00:00`, `${limits[1]}T23:59`];
    else if (limits) [input.min, input.max] = limits;
  }
  // A browser without the picker shows a box for text.
  input.placeholder = patternOf(column);
  if (!type) input.dir = "auto";
  const read = () => {
    // A date that is half filled in has an empty value.
    if (input.validity.badInput) return null;
    const text = input.value.trim();
    return text === "" || special.includes(text) ? text : plainAnswer(column, text);
  };
  return { nodes: [input], main: input, read };
}

/**
 * A box, and a list of the special codes that may take its place.
 * @param {Column} column
 * @param {string} label
 * @returns {Controls}
 */
function boxWithCodes(column, label) {
  const typed = box(column);
  const chosen = list(column.special ?? [], "");
  chosen.main.setAttribute("aria-label", `${words("or_choose")} ${label}`);
  typed.main.oninput = () => (chosen.main.value = "");
  chosen.main.oninput = chosen.main.onchange = () => {
    if (chosen.read()) typed.main.value = "";
  };
  return {
    nodes: [
      typed.main,
      element("label", { className: "instead" }, words("or_choose"), chosen.main),
    ],
    main: typed.main,
    read: () => chosen.read() || typed.read(),
  };
}

/**
 * @param {Column} column
 * @param {string} id
 * @param {string} label
 * @param {boolean} optional
 * @returns {Controls}
 */
function controlsFor(column, id, label, optional) {
  const { values, merge = {}, special } = column;
  if (!values) return special ? boxWithCodes(column, label) : box(column);
  const merged = new Map(Object.entries(merge));
  const choices = values
    .flatMap((value) => [value, ...(merged.get(value) ?? [])])
    .filter((choice) => typeof choice === "string");
  if (choices.length <= MOST_BUTTONS) return buttons(id, choices, optional);
  return list(choices, words(optional ? "no_answer" : "choose"));
}

/**
 * @param {Column} column
 * @param {{ id: string, label: string, hint: string, optional: boolean }} wording
 * @param {() => void} onChange Called when the person asks to replace a concealed answer.
 */
export function makeField(column, { id, label, hint, optional }, onChange) {
  const { nodes, main, read } = controlsFor(column, id, label, optional);
  const heading = main
    ? element("label", { className: "label", dir: "auto", htmlFor: id }, label)
    : element("legend", { className: "label", dir: "auto" }, label);
  const kept = column.role === "keep";
  const caution = kept ? words("not_protected") : "";
  const error = element("p", { className: "error" });
  const notes = element(
    "div",
    { id: `${id}-notes` },
    element("p", { className: "caution" }, caution),
    element("p", { className: "hint" }, `${optional ? words("optional") : ""} ${hint}`.trim()),
    error,
  );
  const node = element(main ? "div" : "fieldset", { className: "question" }, heading, notes);
  const understood = element("p", { className: "understood", ariaLive: "polite" });
  const controls = element("div", {}, ...nodes, understood);
  const change = element("button", { type: "button" }, words("change"));
  change.setAttribute("aria-label", `${words("change")}: ${label}`);
  change.onclick = onChange;
  const cover = element("p", { className: "concealed", hidden: true }, words("concealed"), change);
  node.append(controls, cover);
  node.classList.toggle("kept", kept);
  node.dataset.column = column.name;
  const named = main ?? node;
  named.id = id;
  if (!main) named.setAttribute("role", "radiogroup");
  named.setAttribute("aria-describedby", notes.id);
  named.setAttribute("aria-required", `${!optional}`);
  return {
    node,
    read,
    /** @param {string} problem Empty for none. */
    mark(problem) {
      say(error, problem);
      node.classList.toggle("invalid", problem !== "");
      named.setAttribute("aria-invalid", `${problem !== ""}`);
    },
    /** @param {string | null} answer As `read` gave it. */
    echo(answer) {
      const shown = answer && main && column.type && !column.special?.includes(answer);
      say(understood, shown ? words("understood", { value: valueInWords(column, answer) }) : "");
    },
    /** @param {boolean} concealed Whether a note that it was answered stands for the controls. */
    cover(concealed) {
      controls.hidden = concealed;
      cover.hidden = !concealed;
    },
    clear() {
      for (const select of controls.querySelectorAll("select")) select.value = "";
      for (const input of controls.querySelectorAll("input")) {
        if (input.type === "radio") input.checked = false;
        else input.value = "";
      }
    },
    focus() {
      (main ?? node.querySelector("input"))?.focus({ preventScroll: true });
      node.scrollIntoView();
    },
  };
}

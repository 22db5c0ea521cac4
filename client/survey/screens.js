// Shows one screen at a time, and words each outcome.

import { byId, say } from "./dom.js";
import { words } from "./language.js";

/**
 * Each has two sentences in a language: its name, and its name with "_advice".
 * @typedef {import("./outbox.js").State | "sending" | "answered" | "lost" | "broken"} State
 */

const ACTIONS = ["retry", "sign-in", "reload", "answer-again"];

/**
 * Shows a screen from its top, and moves a screen reader there.
 * @param {"welcome" | "asking" | "outcome"} name
 */
export function show(name) {
  const screen = byId(name);
  if (!screen.hidden) return;
  for (const other of document.querySelectorAll("main > section")) {
    other.toggleAttribute("hidden", other !== screen);
  }
  screen.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * @param {State} state
 * @param {{ advice?: string, more?: string, cause?: string, action?: string }} details `advice`
 *   replaces the usual one, and `more` follows it. `action` is the id of a button to offer.
 */
export function showOutcome(
  state,
  { advice = words(`${state}_advice`), more = "", cause, action } = {},
) {
  byId("status").dataset.state = state;
  say(byId("verdict"), words(state));
  say(byId("advice"), `${advice} ${more}`.trim());
  say(byId("cause"), cause ? words("for_team", { cause }) : "");
  for (const id of ACTIONS) {
    // A button that vanishes would take the focus with it.
    if (id !== action && document.activeElement === byId(id)) byId("verdict").focus();
    byId(id).hidden = id !== action;
  }
  show("outcome");
}

/**
 * Has a link to sign in replace this page, unless that would lose a report.
 * @param {string} id
 * @param {boolean} durable
 */
export function aimSignIn(id, durable) {
  byId(id).setAttribute("target", durable ? "_self" : "_blank");
}

// Shows one screen at a time, and words each outcome.

import { byId, say } from "./dom.js";

/** @typedef {import("./outbox.js").State | "sending" | "broken"} State */

/** @type {Record<State, [string, string]>} */
const WORDS = {
  sending: ["Sending…", "Please wait until your report has arrived."],
  received: ["Thank you", "Your report was received."],
  answered: ["You have already answered", "Your first report was received, and only it counts."],
  unreachable: ["Not sent yet", "The survey cannot be reached. This page keeps trying."],
  "signed-out": ["Not sent yet", "You need to sign in again."],
  refused: [
    "Not sent",
    "The survey did not accept your report. Please tell the team that runs it.",
  ],
  broken: ["The survey could not be opened", "Check your connection, and load it again."],
};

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
export function showOutcome(state, { advice = WORDS[state][1], more = "", cause, action } = {}) {
  byId("status").dataset.state = state;
  say(byId("verdict"), WORDS[state][0]);
  say(byId("advice"), `${advice} ${more}`.trim());
  say(byId("cause"), cause ? `For the team: ${cause}` : "");
  for (const id of ["retry", "sign-in", "reload"]) {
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

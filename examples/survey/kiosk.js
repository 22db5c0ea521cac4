// The survey on a shared device. It shows no report, and returns to a neutral screen by itself.

import { byId, say } from "./dom.js";
import { Form } from "./form.js";
import { Outbox } from "./outbox.js";
import { aimSignIn, show, showOutcome } from "./screens.js";

/** @import { Plan, Randomizer, Report } from "./twofold.js" */
/** @import { Outcome } from "./outbox.js" */

const OUTCOME_SHOWN_MS = 8_000;
// A form that somebody has walked away from shows their true answers.
const IDLE_MS = 90_000;
const WARNING_MS = 30_000;

/**
 * @param {Plan} plan
 * @param {Randomizer} randomizer
 */
export function runKiosk(plan, randomizer) {
  const form = new Form(plan, randomizer);
  const outbox = new Outbox(plan.id, { kiosk: true }, tell);
  /** The nonce of the report whose outcome somebody waits for. */
  let awaited = "";
  let timer = 0;

  /**
   * @param {number} milliseconds
   * @param {() => void} action It replaces the one that was due.
   */
  function after(milliseconds, action) {
    clearTimeout(timer);
    say(byId("idle"), "");
    timer = setTimeout(action, milliseconds);
  }

  function rest() {
    clearTimeout(timer);
    say(byId("idle"), "");
    form.close();
    show("welcome");
  }

  function noteActivity() {
    if (!form.isOpen) return;
    after(IDLE_MS, () => {
      after(WARNING_MS, rest);
      const seconds = WARNING_MS / 1000;
      say(
        byId("idle"),
        `Are you still there? Touch the screen or press a key, or your answers are cleared in ${seconds} seconds.`,
      );
    });
  }

  /** @param {Outcome} [last] */
  function showBacklog(last) {
    const count = outbox.waiting.length;
    const waiting = `${count} ${count === 1 ? "report is" : "reports are"} waiting to be sent.`;
    const cause = last?.cause ? ` For the team: ${last.cause}` : "";
    say(byId("backlog"), count > 0 ? `${waiting}${cause}` : "");
    byId("backlog-sign-in").hidden = last?.state !== "signed-out";
    aimSignIn("backlog-sign-in", outbox.durable);
  }

  /**
   * @param {Report} report
   * @param {Outcome} outcome
   */
  function tell(report, outcome) {
    showBacklog(outcome);
    const { state } = outcome;
    const blocked = state === "unreachable" || state === "signed-out";
    if (!awaited || (report.nonce !== awaited && !blocked)) return;
    awaited = "";
    const advice = "Your report is waiting on this device, which will send it as soon as it can.";
    showOutcome(state, blocked ? { advice, more: "Please do not answer again." } : {});
    after(OUTCOME_SHOWN_MS, rest);
  }

  byId("start").onclick = () => {
    form.open();
    noteActivity();
  };
  byId("send").onclick = () => {
    const report = form.draw();
    if (!report) return;
    clearTimeout(timer);
    awaited = report.nonce;
    showOutcome("sending");
    outbox.add(report);
  };
  byId("cancel").hidden = false;
  byId("cancel").onclick = rest;
  for (const type of ["pointerdown", "keydown", "input", "focusin", "wheel"]) {
    addEventListener(type, noteActivity, { passive: true });
  }
  addEventListener("pagehide", rest);

  rest();
  showBacklog();
  outbox.flush();
}

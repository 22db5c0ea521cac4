// The survey on a shared device. It shows no report, and returns to a neutral screen by itself.

import { byId, say } from "./dom.js";
import { Form } from "./form.js";
import { numeral, words } from "./language.js";
import { Outbox } from "./outbox.js";
import { aimSignIn, show, showOutcome } from "./screens.js";

/** @import { Plan, Randomizer, Report } from "./twofold.js" */
/** @import { Outcome } from "./outbox.js" */

const OUTCOME_SHOWN_MS = 8_000;
// A form that somebody has walked away from shows their true answers.
const CONCEAL_MS = 10_000;
const IDLE_MS = 90_000;
const WARNING_MS = 30_000;

/**
 * @param {Plan} plan
 * @param {Randomizer} randomizer
 * @param {number} stranded How many reports in this browser wait for an earlier plan.
 */
export function runKiosk(plan, randomizer, stranded) {
  const form = new Form(plan, randomizer);
  const outbox = new Outbox(plan.id, { kiosk: true }, tell);
  /** The nonce of the report whose outcome somebody waits for. */
  let awaited = "";
  /** Whether the survey has another plan by now, so that this page must take no more answers. */
  let outdated = false;
  let timer = 0;
  let concealing = 0;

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
    byId("start").hidden = outdated;
    if (outdated && outbox.durable) location.reload();
  }

  function start() {
    rest();
    if (outdated) return;
    form.open();
    noteActivity();
  }

  function noteActivity() {
    if (!form.isOpen) return;
    clearTimeout(concealing);
    concealing = setTimeout(() => form.pause(), CONCEAL_MS);
    after(IDLE_MS, () => {
      after(WARNING_MS, rest);
      say(byId("idle"), words("idle", { seconds: numeral(WARNING_MS / 1000) }));
    });
  }

  /** @param {Outcome} [last] */
  function showBacklog(last) {
    const count = outbox.waiting.length;
    const lines = [
      count > 0 && words("backlog", { count: numeral(count) }),
      count > 0 && last?.cause && words("for_team", { cause: last.cause }),
      stranded > 0 && words("backlog_stranded", { count: numeral(stranded) }),
    ];
    say(byId("backlog"), lines.filter(Boolean).join(" "));
    byId("backlog-sign-in").hidden = last?.state !== "signed_out";
    aimSignIn("backlog-sign-in", outbox.durable);
  }

  /**
   * @param {Report} report
   * @param {Outcome} outcome
   */
  function tell(report, outcome) {
    showBacklog(outcome);
    const { state } = outcome;
    const blocked = state === "unreachable" || state === "signed_out";
    outdated ||= state === "stranded";
    if (outdated && !byId("welcome").hidden) return rest();
    if (!awaited || (report.nonce !== awaited && !blocked && !outdated)) return;
    awaited = "";
    showOutcome(state, blocked ? { advice: words("kiosk_waiting") } : {});
    after(OUTCOME_SHOWN_MS, rest);
  }

  byId("start").onclick = byId("restart").onclick = start;
  byId("resume").onclick = () => form.resume();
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
  for (const type of ["pointerdown", "keydown", "input", "click", "focusin", "wheel"]) {
    // The cover takes the focus by itself, which is no sign of a person.
    addEventListener(type, () => (type !== "focusin" || byId("paused").hidden) && noteActivity());
  }
  addEventListener("pagehide", () => {
    form.close();
    show("welcome");
  });

  rest();
  showBacklog();
  outbox.flush();
}

// The survey on a person's own device, which answers once.

import { byId, say } from "./dom.js";
import { explainReport } from "./explain.js";
import { Form } from "./form.js";
import { Outbox } from "./outbox.js";
import { aimSignIn, showOutcome } from "./screens.js";

/** @import { Plan, Randomizer, Report } from "./twofold.js" */
/** @import { Outcome } from "./outbox.js" */

const REPORT_SHOWN_MS = 180_000;

function eraseReport() {
  byId("sent").hidden = true;
  byId("explained").replaceChildren();
  say(byId("report"), "");
}

/**
 * @param {Plan} plan
 * @param {Randomizer} randomizer
 * @param {{ person?: string, answered?: boolean }} settings What the server knows of who signed in.
 */
export function runPersonal(plan, randomizer, { person, answered }) {
  const form = new Form(plan, randomizer);
  const outbox = new Outbox(plan.id, { person }, tell);
  let drawnHere = false;

  /**
   * @param {Report} report
   * @param {Outcome} outcome
   */
  function tell(report, { state, cause }) {
    const done = state === "received" || state === "answered";
    // Another tab may have delivered it while this attempt failed.
    if (!done && outbox.waiting.length === 0) return showOutcome("received");
    const saved = outbox.durable
      ? "Your report is saved on this device, and is sent when you open this page again."
      : "Keep this page open, or your report will be lost.";
    aimSignIn("sign-in", outbox.durable);
    const action = done ? undefined : state === "signed-out" ? "sign-in" : "retry";
    const more = done ? "You can close this page." : state === "refused" ? "" : saved;
    showOutcome(state, { more, cause, action });
    // Whoever opens the page later may be somebody else.
    if (state !== "received" || !drawnHere) return;
    byId("explained").replaceChildren(...explainReport(plan, randomizer, report));
    say(byId("report"), JSON.stringify(report));
    byId("sent").hidden = false;
    setTimeout(eraseReport, REPORT_SHOWN_MS);
  }

  /** Takes up a report that an earlier visit or another tab has drawn. */
  function resume() {
    const wasOpen = form.isOpen;
    form.close();
    if (outbox.waiting.length > 0) {
      showOutcome("sending");
      outbox.flush();
    } else {
      const waited = !wasOpen && !byId("outcome").hidden;
      showOutcome(waited ? "received" : "answered");
    }
  }

  byId("send").onclick = () => {
    if (!form.isOpen) return;
    if (outbox.used) return resume();
    const report = form.draw();
    if (!report) return;
    drawnHere = true;
    showOutcome("sending");
    outbox.add(report);
  };
  byId("retry").onclick = resume;
  addEventListener("storage", () => {
    const settled = ["received", "answered"].includes(byId("status").dataset.state ?? "");
    if (!settled && outbox.used && (form.isOpen || outbox.waiting.length === 0)) resume();
  });
  addEventListener("pagehide", () => {
    drawnHere = false;
    eraseReport();
  });

  if (outbox.used || answered) resume();
  else form.open();
}

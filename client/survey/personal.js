// The survey on a person's own device, which answers once.

import { byId, say } from "./dom.js";
import { explainReport } from "./explain.js";
import { Form } from "./form.js";
import { words } from "./language.js";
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
 * @param {{ person?: string, answered?: boolean }} settings What the server knows of this visitor.
 *   It has no `answered` if the server cannot tell.
 * @param {number} stranded How many reports in this browser wait for an earlier plan.
 */
export function runPersonal(plan, randomizer, { person, answered }, stranded) {
  const form = new Form(plan, randomizer);
  const outbox = new Outbox(plan.id, { person }, tell);
  let drawnHere = false;

  /**
   * @param {Report} report
   * @param {Outcome} outcome
   */
  function tell(report, { state, cause }) {
    // Another tab may have delivered it while this attempt failed.
    if (outbox.finalState && outbox.finalState !== state) return showOutcome(outbox.finalState);
    const saved = words(outbox.durable ? "saved" : "keep_open");
    aimSignIn("sign-in", outbox.durable);
    const [more, action] = {
      received: [words("can_close")],
      duplicate: [words("can_close")],
      unreachable: [saved, "retry"],
      signed_out: [saved, "sign-in"],
      refused: ["", "retry"],
      stranded: [words("second_report"), "reload"],
    }[state];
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
      showOutcome((waited && outbox.finalState) || "answered");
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
  byId("answer-again").onclick = () => {
    outbox.forget();
    form.open();
  };
  addEventListener("storage", () => {
    const pending = ["sending", "unreachable", "signed_out", "refused", "stranded"];
    const isWaiting = pending.includes(byId("status").dataset.state ?? "");
    if (outbox.used && (form.isOpen || (isWaiting && outbox.finalState))) resume();
  });
  addEventListener("pagehide", () => {
    drawnHere = false;
    eraseReport();
  });

  // A second report spends ε again, so the form opens only if the person asks for it.
  const again = { more: words("second_report"), action: "answer-again" };
  if (outbox.finalState && answered === false) showOutcome("lost", again);
  else if (outbox.used || answered) resume();
  else if (stranded > 0) showOutcome("stranded", again);
  else form.open();
}

// A survey page for any plan. It expects plan.json, settings.json, sentences.json and twofold.js
// beside it, and posts to "reports".

import { byId } from "./dom.js";
import { explainPlan } from "./explain.js";
import { runKiosk } from "./kiosk.js";
import { numeral, speak, words } from "./language.js";
import { leftovers, request } from "./outbox.js";
import { runPersonal } from "./personal.js";
import { showOutcome } from "./screens.js";
import { Randomizer } from "./twofold.js";

/** @import { Plan } from "./twofold.js" */

/** This page shows whatever ε its plan spends. A page for one survey should fix the most here. */
const MAX_EPSILON = Infinity;

/**
 * @param {string} name
 * @param {Record<string, string>} headers
 */
async function load(name, headers = {}) {
  const { status, text } = await request(name, { headers });
  if (status !== 200) throw new Error(`${name} gave ${status ? `error ${status}` : "a redirect"}.`);
  return JSON.parse(text);
}

/**
 * @param {Plan} plan
 * @param {number} epsilon
 */
function introduce(plan, epsilon) {
  const { title = document.title, description = "" } = plan.publishing ?? {};
  document.title = title;
  for (const node of document.querySelectorAll(".title")) node.textContent = title;
  for (const node of document.querySelectorAll(".description")) node.textContent = description;
  const { summary, paragraphs, figures } = explainPlan(plan, epsilon);
  byId("explanation").textContent = summary;
  byId("particulars").append(...paragraphs);
  byId("figures").append(...figures);
  byId("epsilon").textContent = words("specialists", { epsilon: numeral(epsilon) });
}

async function start() {
  const [plan] = await Promise.all([load("plan.json"), load("sentences.json").then(speak)]);
  const { ticket, stranded } = leftovers(plan.id);
  // The server says whether it still has this browser's report, and tells the team of stranded ones.
  const settings = await load("settings.json", {
    ...(ticket && { "Twofold-Report": ticket }),
    ...(stranded.length > 0 && { "Twofold-Stranded": stranded[0] }),
  });
  const randomizer = new Randomizer(plan, MAX_EPSILON);
  introduce(plan, randomizer.epsilon);
  if (settings.kiosk) runKiosk(plan, randomizer, stranded.length);
  else runPersonal(plan, randomizer, settings, stranded.length);
}

start().catch((error) => showOutcome("broken", { cause: error.message, action: "reload" }));

// A survey page for any plan. It expects plan.json, settings.json and twofold.js beside it, and
// posts to "reports".

import { byId } from "./dom.js";
import { explainPlan } from "./explain.js";
import { runKiosk } from "./kiosk.js";
import { request } from "./outbox.js";
import { runPersonal } from "./personal.js";
import { showOutcome } from "./screens.js";
import { Randomizer } from "./twofold.js";

/** @import { Plan } from "./twofold.js" */

/** This page shows whatever ε its plan spends. A page for one survey should fix the most here. */
const MAX_EPSILON = Infinity;

/** @param {string} name */
async function load(name) {
  const { status, text } = await request(name);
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
  const { paragraphs, figures } = explainPlan(plan, epsilon);
  byId("explanation").append(...paragraphs);
  byId("figures").append(...figures);
  byId("epsilon").textContent = `${epsilon}`;
}

async function start() {
  const [plan, settings] = await Promise.all([load("plan.json"), load("settings.json")]);
  const randomizer = new Randomizer(plan, MAX_EPSILON);
  introduce(plan, randomizer.epsilon);
  if (settings.kiosk) runKiosk(plan, randomizer);
  else runPersonal(plan, randomizer, settings);
}

start().catch((error) => showOutcome("broken", { cause: error.message, action: "reload" }));

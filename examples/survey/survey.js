// A survey page for any plan. It expects plan.json and twofold.js beside it, and posts to "reports".

import { Randomizer } from "./twofold.js";

/** @import { Column, Plan, Report } from "./twofold.js" */

/** This page shows whatever ε its plan spends. A page for one survey should fix the most here. */
const MAX_EPSILON = Infinity;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * A control without a name, so that the browser has no way to submit its value.
 * @param {Column} column
 */
function controlFor(column) {
  if (column.values) {
    const select = document.createElement("select");
    select.add(new Option(column.nullable ? "(no answer)" : "", ""));
    const merged = Object.values(column.merge ?? {}).flat();
    for (const value of [...column.values, ...merged]) select.add(new Option(value, value));
    return select;
  }
  const input = document.createElement("input");
  const { type = "text", special = [] } = column;
  const numeric = type === "integer" || type === "decimal";
  // A typed control would refuse a special answer in words.
  const worded = special.some((code) => Number.isNaN(+code));
  input.type = worded ? "text" : numeric ? "number" : type;
  if (special.length > 0) input.placeholder = `or ${special.join(", ")}`;
  if (column.type === "decimal") input.step = "any";
  input.spellcheck = false;
  return input;
}

/**
 * Adds a control for each column of a role, and returns a function that reads them.
 * @param {Plan} plan
 * @param {Column["role"]} role
 * @param {HTMLElement} parent
 */
function addFields(plan, role, parent) {
  const columns = plan.schema.columns.filter((column) => column.role === role);
  const controls = columns.map((column) => {
    const control = controlFor(column);
    control.required = !column.nullable && Boolean(column.values ?? column.bins);
    control.dataset.column = column.name;
    const label = plan.publishing?.columns.find(({ name }) => name === column.name)?.label;
    parent.append(element("label", label ?? column.name, control));
    return control;
  });
  parent.hidden = columns.length === 0;
  return () => Object.fromEntries(columns.map(({ name }, i) => [name, controls[i].value]));
}

/**
 * @param {Randomizer} randomizer
 * @param {Report} report
 */
function show(randomizer, report) {
  const randomized = randomizer
    .describe(report)
    .flatMap(({ columns, values }) => [
      element("p", `For ${columns.join(" and ")}, this, which may or may not include your answer:`),
      element(
        "ul",
        ...values.map((value) => element("li", value.map((v) => v ?? "(no answer)").join(", "))),
      ),
    ]);
  const kept = Object.entries(report.kept ?? {}).map(([name, value]) =>
    element("p", `For ${name}, as you gave it: ${value || "(no answer)"}`),
  );
  byId("explained").replaceChildren(...randomized, ...kept);
  byId("report").textContent = JSON.stringify(report);
  byId("survey").hidden = true;
  byId("sent").hidden = false;
}

/** @typedef {{ report: Report, delivered: boolean }} Drawn */

/**
 * Keeps the report, and never the answers, across reloads. Without storage a reload forgets it.
 * @param {string} plan
 */
function memoryFor(plan) {
  const key = `twofold report ${plan}`;
  return {
    /** @returns {Drawn | null} */
    load() {
      try {
        return JSON.parse(localStorage.getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @param {Drawn | null} drawn */
    save(drawn) {
      try {
        localStorage.setItem(key, JSON.stringify(drawn));
      } catch {
        // The survey works without it.
      }
    },
  };
}

/** @param {Report} report */
async function post(report) {
  const response = await fetch("reports", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(report),
    credentials: "omit",
  });
  if (!response.ok) throw new Error(await response.text());
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);

async function start() {
  /** @type {Plan} */
  const plan = await (await fetch("plan.json")).json();
  const randomizer = new Randomizer(plan, MAX_EPSILON);
  const { title, description = "" } = plan.publishing ?? {};
  if (title) document.title = byId("title").textContent = title;
  byId("description").textContent = description;
  const odds = Math.ceil(Math.exp(randomizer.epsilon) * 100) / 100;
  byId("epsilon").textContent = `${randomizer.epsilon}`;
  byId("odds").textContent = odds < 1e9 ? odds.toLocaleString("en") : `e^${randomizer.epsilon}`;
  const answers = addFields(plan, "protect", byId("protected"));
  const kept = addFields(plan, "keep", byId("kept"));
  byId("exception").hidden = byId("kept").hidden;
  const form = /** @type {HTMLFormElement} */ (byId("survey"));
  const memory = memoryFor(plan.id);

  /**
   * A report is drawn once, and sent whatever it says. If people could look first, and send only
   * the reports that they like, sending would tell of their answers.
   * @param {Drawn} drawn
   */
  async function deliver(drawn) {
    show(randomizer, drawn.report);
    memory.save(drawn);
    byId("retry").hidden = byId("next").hidden = true;
    byId("retry").onclick = () => deliver(drawn);
    byId("status").textContent = "Sending…";
    try {
      if (!drawn.delivered) await post(drawn.report);
      memory.save({ ...drawn, delivered: true });
      byId("status").textContent = "Thank you. Your report was received.";
      byId("next").hidden = false;
    } catch (error) {
      byId("status").textContent = `Your report was not received: ${messageOf(error)}`;
      byId("retry").hidden = false;
    }
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    try {
      deliver({ report: randomizer.report(answers(), kept()), delivered: false });
      form.reset();
    } catch (error) {
      byId("status").textContent = `Nothing was sent: ${messageOf(error)}`;
    }
  };
  byId("next").onclick = () => {
    memory.save(null);
    byId("status").textContent = "";
    byId("sent").hidden = true;
    form.hidden = false;
  };
  const earlier = memory.load();
  if (earlier) await deliver(earlier);
  else form.hidden = false;
}

start().catch((error) => {
  byId("status").textContent = `This survey cannot be used: ${messageOf(error)}`;
});

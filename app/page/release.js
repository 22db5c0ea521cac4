// Step 4: the confirmation, and the release itself.

import { ask, askAgain } from "./answers.js";
import { budgetIsReady, promise, schemaProblem, TRUSTS } from "./budget.js";
import {
  button,
  factList,
  field,
  forward,
  heading,
  menu,
  stepBar,
  textBox,
  waiting,
} from "./controls.js";
import { wayToColumn } from "./describe.js";
import { confirm } from "./dialog.js";
import { filesIn, listAgain, parentOf } from "./files.js";
import { headcount, outlook, peopleInWords } from "./forecast.js";
import { account, accountInWords } from "./ledger.js";
import { problem } from "./messages.js";
import { columnsWith, treatmentsInWords } from "./overview.js";
import { loadReleases, releases, runningRelease, watch } from "./releases.js";
import { openSchema, saveSchema, schema } from "./schema.js";
import { cancel, request, run } from "./server.js";
import { h, redraw } from "./view.js";
import { capitalized, joined } from "./words.js";
import { beside, change, goTo, input, stemOf, table } from "./work.js";

/** @import { Release } from "./releases.js" */

let starting = false;

/** The folder for the release: the one that was typed, or the first numbered one that is free. */
function folderName() {
  const { data, folder } = table();
  const taken = new Set(filesIn(parentOf(data)).entries.map(({ path }) => path));
  for (const earlier of releases.all) if (earlier.state === "done") taken.add(earlier.folder);
  let number = 1;
  while (taken.has(`${beside(data)}-release-${number}`)) number++;
  return folder || `${beside(data)}-release-${number}`;
}

/** @returns {{ extension: string, words: string }[]} The first is the one to suggest. */
function formats() {
  const { data } = table();
  const figures = ask("format", { data }, { scope: data }).value;
  return figures?.[schema().document.tables ? "linked_outputs" : "outputs"] ?? [];
}

const chosenFormat = () =>
  formats().find(({ extension }) => extension === table().extension) ?? formats()[0];

const unitInWords = () => (schema().document.tables ? "person" : headcount().value.unit);

/** Such as "ε = 1 and δ = 1e-9". */
function cost() {
  const { delta } = outlook().value;
  return `ε = ${table().epsilon}${delta ? ` and δ = ${delta}` : ""}`;
}

function keptWarning() {
  const kept = columnsWith("keep").map((name) => `“${name}”`);
  if (schema().document.rest === "keep") kept.push("every column that is not listed");
  for (const { name, public: isPublic } of schema().document.tables ?? []) {
    if (isPublic) kept.push(`the table “${name}”`);
  }
  return kept.length > 0 && h("p.caution", {}, `Published with no protection: ${joined(kept)}.`);
}

async function confirmAndRelease() {
  const spent = `${cost()} for each ${unitInWords()}`;
  const { epsilon, trust, ledger, schemaFile, text, data } = table();
  const { saved, problem: failure } = await saveSchema();
  releases.problem = failure && { ...failure, options: ["schema"] };
  if (!saved) return;
  // The ledger is read anew, since another program may have spent from it.
  const balance = await run("account", { ledger, epsilon });
  if (!balance.result?.figures.fits) return;
  const { after, cap } = balance.result.figures;
  const order = {
    latest: releases.all.at(-1)?.id ?? 0,
    folder: folderName(),
    table: `${stemOf(data)}-public${chosenFormat().extension}`,
    text,
    options: { ...input(), schema: schemaFile, epsilon, trust, ledger },
  };
  const body = [
    h(
      "p",
      {},
      `This spends ${spent} in ${data === "." ? "these tables" : data}. The total ε in the ledger becomes ${after}${cap === null ? "" : ` of ${cap}`}.`,
    ),
    h("p", {}, "It cannot be taken back, and another try would spend ε again."),
    keptWarning(),
  ];
  if (!(await confirm(`Spend ε = ${epsilon}?`, body, "Spend it and release"))) return;
  const started = await request("releases", order);
  releases.problem = started.problem;
  await loadReleases();
  if (!started.problem) watch(started.id, started.run);
}

async function release() {
  starting = true;
  await confirmAndRelease();
  starting = false;
  listAgain();
  askAgain("account");
  redraw();
}

/** @param {Release} running */
const progressCard = ({ run: id = 0, options }) =>
  h(
    "section.card.running",
    { key: "running" },
    h("h2", {}, `Releasing ${options.data} at ε = ${options.epsilon}`),
    waiting(capitalized(releases.progress?.stage || "starting"), releases.progress),
    h(
      "p.quiet",
      {},
      "You may close this page meanwhile. If you cancel, nothing is written and nothing is spent.",
    ),
    button("Cancel the release", () => cancel(id)),
  );

function summary() {
  const { trust, data } = table();
  return [
    factList([
      [
        "Table",
        h(
          "span",
          {},
          h("bdi", {}, data === "." ? stemOf(data) : data),
          `, with ${peopleInWords()}`,
        ),
      ],
      ["Columns", capitalized(treatmentsInWords())],
      ["Trust", TRUSTS[/** @type {keyof TRUSTS} */ (trust)].words],
      [
        "Budget",
        h(
          "span",
          {},
          h("strong", {}, `${cost()} for each ${unitInWords()}. `),
          promise().value.meaning,
          outlook().value.delta && " δ allows for a tiny chance that this limit does not hold.",
        ),
      ],
      ["Ledger", accountInWords(account().value)],
    ]),
    promise().value.caution && h("p.caution", {}, promise().value.caution),
    keptWarning(),
  ];
}

/** @param {string} option Why the release was refused, if the field for this option is at fault. */
const faultOf = (option) =>
  releases.problem?.options?.join() === option ? releases.problem : undefined;

function filesCard() {
  /** @type {[string, string][]} */
  const choices = formats().map(({ extension, words }) => [extension, words]);
  const correct = (/** @type {{ folder?: string, schemaFile?: string }} */ names) => {
    releases.problem = undefined;
    change(table(), names);
  };
  return h(
    "section.card",
    { key: "files" },
    h("h2", {}, "Where it goes"),
    field(
      "A new folder to publish",
      textBox(
        { value: folderName(), class: "long", "aria-invalid": !!faultOf("output") },
        (folder) => correct({ folder }),
      ),
      "It gets the table, its receipt and its public page, and nothing else.",
    ),
    problem(faultOf("output")),
    field(
      "Format of the table",
      menu(choices, chosenFormat()?.extension, (extension) => change(table(), { extension })),
    ),
    field(
      "File of the schema",
      textBox(
        { value: table().schemaFile, class: "long", "aria-invalid": !!faultOf("schema") },
        (schemaFile) => correct({ schemaFile }),
      ),
      "Your description is saved there, for the next time.",
    ),
    problem(faultOf("schema")),
  );
}

export function releaseStep() {
  const top = heading("Release", "Check this once more. Nothing is spent until you confirm.");
  const running = runningRelease();
  if (running) return [heading("Release", "The release is being made."), progressCard(running)];
  const opened = openSchema();
  if (!opened.value) return [top, problem(opened.problem)];
  const ready = budgetIsReady();
  const obstacle = schemaProblem() ?? promise().problem ?? account().problem ?? outlook().problem;
  const cancelled = releases.problem?.kind === "interrupted";
  const failure =
    cancelled || faultOf("output") || faultOf("schema") ? undefined : releases.problem;
  const current = ready && !outlook().pending && formats().length > 0;
  return [
    top,
    cancelled &&
      h(
        "p.notice",
        { role: "status" },
        "The release was cancelled. Nothing was written, and nothing was spent.",
      ),
    problem(failure, [h("p", {}, "Nothing was released."), wayToColumn(failure)]),
    h(
      "div.halves",
      {},
      h(
        "section.card",
        {},
        h("h2", {}, "What is released"),
        ready ? summary() : problem(obstacle, wayToColumn(obstacle)),
        account().value?.fits === false &&
          h("p.caution", {}, `${accountInWords(account().value)} Go back, and choose a smaller ε.`),
        !ready &&
          !obstacle &&
          outlook().progress &&
          waiting("Counting the people", outlook().progress),
      ),
      filesCard(),
    ),
    stepBar(
      button("Back", () => goTo("budget")),
      "",
      forward("Release…", current, () => starting || release()),
    ),
  ];
}

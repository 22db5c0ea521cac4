// The frame of the page, and the way from step to step.

import { askAgain, isAsking } from "./answers.js";
import { budgetStep } from "./budget.js";
import { chooseStep } from "./choose.js";
import { button } from "./controls.js";
import { describeStep } from "./describe.js";
import { listAgain } from "./files.js";
import { handOverStep } from "./hand-over.js";
import { problem } from "./messages.js";
import { releaseStep } from "./release.js";
import { loadReleases, releases, runningRelease, shownRelease } from "./releases.js";
import { checkSchema, editing } from "./schema.js";
import { connection, problemOf } from "./server.js";
import { drawWith, h, show } from "./view.js";
import { folder, goTo, isSaving, loadWork, table, work } from "./work.js";

const described = () => table()?.text !== undefined;

const STEPS = [
  { name: "choose", title: "Choose", view: chooseStep, open: () => true },
  { name: "describe", title: "Describe", view: describeStep, open: described },
  { name: "budget", title: "Budget", view: budgetStep, open: described },
  { name: "release", title: "Release", view: releaseStep, open: described },
  { name: "hand-over", title: "Hand over", view: handOverStep, open: () => !!shownRelease() },
];

/** A release that is running keeps the page on its step, in every tab. */
const currentStep = () =>
  STEPS.find(({ name, open }) =>
    runningRelease() ? name === "release" : name === work.step && open(),
  ) ?? STEPS[0];

function header() {
  const steps = STEPS.map((step, i) =>
    h(
      "li",
      {},
      button(
        [h("span.number", { "aria-hidden": true }, i + 1), step.title],
        () => goTo(step.name),
        {
          "aria-current": step === currentStep() ? "step" : undefined,
          disabled: step !== currentStep() && (!step.open() || !!runningRelease()),
        },
      ),
    ),
  );
  return h(
    "header",
    {},
    h("span.brand", {}, h("img", { src: "icon.svg", alt: "" }), "twofold"),
    h("nav", { "aria-label": "Steps" }, h("ol", {}, steps)),
    h(
      "span.where",
      { title: folder.path },
      work.data && work.data !== "." ? work.data : folder.name,
    ),
  );
}

const STOPPED = {
  kind: "system",
  cause: ["the workbench has stopped."],
  remedies: [["Your work is saved in the folder. Start it again, and use the page that it opens."]],
};

/** @param {(typeof STEPS)[number]} step A schema may be of a shape that no editor here expects. */
function viewOf(step) {
  try {
    return step.view();
  } catch (error) {
    reportError(error);
    const unknown = problemOf("this step cannot be shown. Go back, and choose another schema.");
    return problem((described() && checkSchema().problem) || unknown);
  }
}

/** @type {WeakSet<Element>} */
const revealed = new WeakSet();

/** A button in the bar at the foot may cause an error anywhere on a long page. */
function revealProblems() {
  const fresh = [...document.querySelectorAll(".problem")].filter((one) => !revealed.has(one));
  for (const one of fresh) revealed.add(one);
  if (document.activeElement?.closest(".bar")) fresh[0]?.scrollIntoView({ block: "nearest" });
}

/** @type {string | undefined} */
let shownStep;

function draw() {
  const step = currentStep();
  const loaded = folder.path !== "" && releases.known;
  const view = loaded && viewOf(step);
  const waits = editing.waiting > 0 || isSaving() || isAsking();
  const main = h(
    "main",
    { key: step.name, class: `${step.name} ${waits ? "waits" : ""}` },
    problem(connection.lost ? STOPPED : folder.problem),
    view,
  );
  show(
    /** @type {Element} */ (document.getElementById("page")),
    [header(), main],
    !editing.waiting,
  );
  revealProblems();
  if (!loaded || step.name === shownStep) return;
  if (step.name !== "release") releases.problem = undefined;
  document.title = `${step.title} · twofold workbench`;
  if (location.hash !== `#${step.name}`) {
    history[shownStep ? "pushState" : "replaceState"](null, "", `#${step.name}`);
  }
  if (shownStep) document.querySelector("h1")?.focus({ preventScroll: true });
  scrollTo(0, 0);
  shownStep = step.name;
}

/** Another tab or program may have changed the folder meanwhile. */
function catchUp() {
  loadWork();
  loadReleases();
  listAgain();
  askAgain("account", "format", "preview");
}

drawWith(draw);
addEventListener("popstate", () => goTo(location.hash.slice(1)));
addEventListener("focus", catchUp);
catchUp();

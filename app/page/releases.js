// The releases that were made in this folder, and the one that is being made.

import { askAgain } from "./answers.js";
import { button } from "./controls.js";
import { listAgain } from "./files.js";
import { follow, request } from "./server.js";
import { h, redraw } from "./view.js";
import { moment } from "./words.js";
import { change, loadWork, table, work } from "./work.js";

/** @import { Json, Message, Progress } from "./server.js" */

/**
 * @typedef {object} Release
 * @property {number} id
 * @property {"running" | "done" | "stopped"} state
 * @property {string} date
 * @property {string} folder
 * @property {string} report The path of its private report.
 * @property {boolean} reported Whether that exists.
 * @property {Json} options Those of the verb `release`.
 * @property {string[]} files Those in its folder.
 * @property {Json} [receipt] Without its long parts.
 * @property {Message[]} [notes]
 * @property {number} [run]
 */

/** @type {{ all: Release[], known: boolean, progress?: Progress, problem?: Message }} */
export const releases = { all: [], known: false };

export const runningRelease = () => releases.all.find(({ state }) => state === "running");

/** The release that the last step shows: the chosen one, or else the table's latest. */
export function shownRelease() {
  const done = releases.all.filter(({ state }) => state === "done").reverse();
  return (
    done.find(({ id }) => id === work.release) ??
    done.find(({ options }) => options.data === work.data)
  );
}

/** @type {number | undefined} */
let followed;

/**
 * Follows a release to its end, whichever tab started it.
 * @param {number} id
 * @param {number} run
 */
export async function watch(id, run) {
  if (followed === run) return;
  followed = run;
  const outcome = await follow(run, (progress) => {
    releases.progress = progress;
    redraw();
  });
  const { releases: all } = await request("releases");
  // Another tab may have saved its own step meanwhile, so this one is not saved over it.
  await loadWork();
  // Only the record says how it ended: a request may have failed, or the tab may have slept.
  const state = all?.find((/** @type {Release} */ release) => release.id === id)?.state;
  if (!all || state === "running") {
    followed = undefined;
    setTimeout(watch, 1000, id, run);
    return;
  }
  const problem = state === "done" ? undefined : outcome.problem;
  Object.assign(releases, { all, progress: undefined, problem });
  listAgain();
  askAgain("account");
  if (problem || (work.release === id && work.step === "hand-over")) return;
  if (table()) table().folder = undefined;
  change(work, { release: id, step: "hand-over" });
}

export async function loadReleases() {
  const { releases: all } = await request("releases");
  if (!all) return;
  Object.assign(releases, { all, known: true });
  const running = runningRelease();
  if (running?.run) watch(running.id, running.run);
  redraw();
}

/** @param {Release} release */
function releaseRow({ id, state, date, folder, options }) {
  const open = () => change(work, { release: id, step: "hand-over" });
  return h(
    "tr",
    { key: id },
    h(
      "td",
      {},
      state === "done"
        ? button(h("bdi", {}, folder), open, { class: "link" })
        : h("bdi", {}, folder),
      state === "stopped" &&
        h(
          "span.hint",
          {},
          "The workbench stopped before this release was complete. The ledger shows whether it was charged.",
        ),
    ),
    h("td", {}, h("bdi", {}, options.data)),
    h("td.whole", {}, `ε = ${options.epsilon}`),
    h("td.quiet.whole", {}, moment(date)),
  );
}

/** @param {string} title */
export function releaseList(title) {
  const rows = releases.all.filter(({ state }) => state !== "running").reverse();
  const head = ["Folder", "Made from", "Budget", "When"].map((words) =>
    h("th", { scope: "col" }, words),
  );
  return (
    rows.length > 0 &&
    h(
      "section.card",
      { key: "releases" },
      h("h2", {}, title),
      h("table.list", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows.map(releaseRow))),
    )
  );
}

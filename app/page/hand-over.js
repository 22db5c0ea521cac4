// Step 5: the private report, the folder to publish, and how to do the same in code.

import { ask } from "./answers.js";
import { button, factList, heading, mark, stepBar, waiting } from "./controls.js";
import { notes, problem } from "./messages.js";
import { loadReleases, releaseList, shownRelease } from "./releases.js";
import { follow, held, request } from "./server.js";
import { h, redraw } from "./view.js";
import { moment } from "./words.js";
import { folder, goTo } from "./work.js";

/** @import { Release } from "./releases.js" */
/** @import { Message, Progress } from "./server.js" */

/** @type {Map<number, { progress?: Progress, problem?: Message }>} */
const reports = new Map();

const chosen = { page: "report", language: "shell" };

/** @param {number} id Has the report of this release written, which spends nothing. */
async function writeReport(id) {
  reports.set(id, {});
  const started = await request(`releases/${id}/report`, {});
  const { problem: failure } = started.run
    ? await follow(started.run, (progress) => {
        reports.set(id, { progress });
        redraw();
      })
    : started;
  reports.set(id, { problem: failure });
  loadReleases();
}

/**
 * @param {keyof chosen} what
 * @param {string} label
 * @param {Record<string, string>} choices
 */
const switcher = (what, label, choices) =>
  h(
    "div.segments",
    { role: "group", "aria-label": label },
    Object.entries(choices).map(([key, words]) =>
      button(
        words,
        () => {
          chosen[what] = key;
          redraw();
        },
        { "aria-pressed": chosen[what] === key },
      ),
    ),
  );

/** @param {string} text */
const code = (text) =>
  h(
    "div.code",
    {},
    h("pre", {}, text),
    button("Copy", () => navigator.clipboard.writeText(text), { class: "link" }),
  );

/** @param {Release} release */
function pagesCard({ id, report, reported, files, notes: heard = [] }) {
  if (!reported && files.length > 0 && !reports.has(id)) writeReport(id);
  const { progress, problem: failure } = reports.get(id) ?? {};
  const isReport = chosen.page === "report";
  const address = `releases/${id}/${chosen.page}.html`;
  const exists = isReport ? reported : files.length > 0;
  const again = button("Try again", () => writeReport(id));
  return h(
    "section.card",
    { key: "pages" },
    h(
      "div.title",
      {},
      switcher("page", "Which page is shown", { report: "Private report", page: "Public page" }),
      exists && h("a", { href: address, target: "_blank", rel: "noreferrer" }, "Open in a new tab"),
      mark(isReport ? "Private" : "Public"),
    ),
    h(
      "p.quiet",
      {},
      isReport
        ? [
            "It compares the release with the original, so show it only to your review board. It is saved apart, as ",
            h("bdi", {}, report),
            ".",
          ]
        : "It tells readers what they can conclude, and how to analyse the table.",
    ),
    isReport && notes(heard.filter(({ kind }) => kind === "warning")),
    isReport &&
      !reported &&
      files.length > 0 &&
      (problem(failure, again) ?? waiting("Comparing the release with the original", progress)),
    exists &&
      h("iframe", {
        key: address,
        src: address,
        sandbox: "",
        title: isReport ? "The private report" : "The public page",
      }),
  );
}

/** @param {Release} release */
function folderCard({ folder: name, files, receipt, date, options }) {
  const purpose = (/** @type {string} */ file) =>
    `${name}/${file}` === options.html
      ? "The page for its readers"
      : file.endsWith(".receipt.json")
        ? "The receipt"
        : "Published data";
  return h(
    "section.card",
    {},
    h("div.title", {}, h("h2", {}, "The folder to publish"), mark("Public")),
    code(`${folder.path}/${name}`),
    files.length === 0 && h("p.caution", {}, "This folder has been moved or emptied."),
    h(
      "ul.lines",
      {},
      files.map((file) => h("li", {}, h("bdi", {}, file), h("span.quiet", {}, purpose(file)))),
    ),
    factList([
      [
        "Guarantee",
        `ε = ${receipt.epsilon_per_person} per ${receipt.tables ? "person" : receipt.unit}${receipt.delta ? `, with δ = ${receipt.delta}` : ""}`,
      ],
      ["Made", moment(date)],
    ]),
  );
}

/** @param {Release} release */
function signingCard({ receipt, options }) {
  const { value } = ask("commands", { release: held(options) });
  return h(
    "section.card",
    {},
    h("h2", {}, "Sign the receipt"),
    h(
      "p",
      {},
      "The receipt holds the checksum of the table, so one signature covers both. twofold does not sign files. Use your office’s tool on the receipt, and publish the signature beside it. With GnuPG:",
    ),
    value && code(value.sign),
    factList([["SHA-256", h("span.checksum", {}, receipt.sha256)]]),
  );
}

/** @param {Release} release */
function codeCard({ options }) {
  const { value } = ask("commands", { release: held(options) });
  return h(
    "section.card",
    { key: "code" },
    h(
      "div.title",
      {},
      h("h2", {}, "The same in code"),
      switcher("language", "Language", { shell: "Command", python: "Python", r: "R" }),
    ),
    h(
      "p.quiet",
      {},
      `Run it in ${folder.path}, with another name for the folder. That is a new release, which spends ε again.`,
    ),
    value && code(value[chosen.language]),
  );
}

export function handOverStep() {
  const release = /** @type {Release} */ (shownRelease());
  return [
    heading(
      "Review and hand over",
      "The release is made. Read the private report, sign the receipt, and publish the folder.",
    ),
    h("div.halves.even", { key: release.id }, folderCard(release), signingCard(release)),
    pagesCard(release),
    codeCard(release),
    releaseList("All releases"),
    stepBar(
      button("Back", () => goTo("release")),
      "",
      button("Choose another table", () => goTo("choose")),
    ),
  ];
}

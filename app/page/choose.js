// Step 1: which table, how it is read, and what its description starts from.

import { ask } from "./answers.js";
import { button, field, forward, heading, mark, menu, stepBar, tick, waiting } from "./controls.js";
import { confirm } from "./dialog.js";
import { filesIn, filesNear, parentOf } from "./files.js";
import { problem } from "./messages.js";
import { readingPanel } from "./reading.js";
import { releaseList } from "./releases.js";
import { replaceSchema } from "./schema.js";
import { cancel, run } from "./server.js";
import { h, redraw } from "./view.js";
import { fileSize } from "./words.js";
import { change, chooseTable, folder, goTo, input, table, work } from "./work.js";

/** @import { Entry } from "./files.js" */
/** @import { Message, Progress } from "./server.js" */

/** These are listed first. Any other file may be chosen too, since its contents decide. */
const USUAL_NAMES =
  /\.(csv|tsv|tab|psv|txt|dat|data|asc|parquet|pq|dta|z?sav|sas7bdat|xpt|sqlite3?|db|xlsx?)(\.gz|\.zst)?$/i;

let showsAll = false;

/** @type {{ busy?: boolean, run?: number, progress?: Progress, problem?: Message, choices?: string }} */
let starting = {};

/** All that a start depends on. Its error goes once one of them is changed. */
const choices = () => JSON.stringify([input(), table().unit, table().start]);

/** @param {Entry} entry */
const fileButton = ({ name, path, folder: isFolder, size }) =>
  button(
    [h("bdi", {}, name), h("span.quiet", {}, isFolder ? "Folder ›" : fileSize(size))],
    () => (isFolder ? change(work, { browsing: path }) : chooseTable(path)),
    { "aria-pressed": isFolder ? undefined : path === work.data, disabled: starting.busy },
  );

function fileList() {
  const { browsing } = work;
  const { entries, known, problem: refusal } = filesIn(browsing);
  const tables = entries.filter((entry) => !entry.folder && USUAL_NAMES.test(entry.name));
  const folders = entries.filter((entry) => entry.folder);
  const others = entries.filter((entry) => !entry.folder && !USUAL_NAMES.test(entry.name));
  const listed = [...tables, ...folders, ...(showsAll ? others : [])];
  const whole = browsing || ".";
  return h(
    "section.card.files",
    {},
    h("h2", {}, h("bdi", {}, browsing || folder.name)),
    browsing &&
      button("‹ Up one folder", () => change(work, { browsing: parentOf(browsing) }), {
        class: "link",
      }),
    problem(refusal),
    h(
      "ul.picker",
      {},
      listed.map((entry) => h("li", { key: entry.path }, fileButton(entry))),
    ),
    known &&
      tables.length === 0 &&
      h("p.quiet", {}, "No table lies here. Copy one into this folder, and it will appear."),
    tables.length > 1 &&
      button("Use them as linked tables", () => chooseTable(whole), {
        class: "wide",
        key: "linked",
        "aria-pressed": work.data === whole,
        disabled: starting.busy,
      }),
    others.length > 0 &&
      tick("Show other files", showsAll, (checked) => {
        showsAll = checked;
        redraw();
      }),
  );
}

async function start() {
  const current = table();
  if (current.start === "resume") return goTo("describe");
  if (current.text !== undefined) {
    const body = h("p", {}, "It takes the place of the description that you have worked on.");
    if (!(await confirm("Start the description again?", body, "Start again"))) return;
  }
  const tried = choices();
  starting = { busy: true };
  redraw();
  const drafts = current.start === "draft";
  const drafted = drafts
    ? await run(
        "draft",
        { ...input(), unit: current.unit },
        {
          onStart: (id) => (starting.run = id),
          onProgress(progress) {
            starting.progress = progress;
            redraw();
          },
        },
      )
    : undefined;
  const opened = drafted?.problem
    ? drafted
    : await run("edit", { schema: drafted?.result.figures ?? current.start });
  const failure = opened.problem?.kind === "interrupted" ? undefined : opened.problem;
  starting = { problem: failure, choices: tried };
  if (opened.problem || table().data !== current.data) return redraw();
  change(table(), { part: undefined, ...(!drafts && { schemaFile: current.start }) });
  replaceSchema(opened.result.figures);
  goTo("describe");
}

function startMenu() {
  const { text, data, start: chosen } = table();
  /** @type {[string, string][]} */
  const starts = filesNear(data, /\.toml$/i).map((path) => [path, `The saved schema ${path}`]);
  starts.unshift(["draft", "A new draft, read from the data"]);
  if (text !== undefined) starts.unshift(["resume", "Where I left off"]);
  return field(
    "Describe its columns from",
    menu(starts, chosen, (value) => change(table(), { start: value })),
  );
}

function chosenTable() {
  const { data, unit, text, start: from } = table();
  const format = ask("format", { data }, { scope: data });
  const saved = from === "draft" ? undefined : from === "resume" ? { toml: text } : from;
  const preview = ask("preview", { ...input(), unit, schema: saved }, { scope: data });
  const failure = starting.choices === choices() ? starting.problem : undefined;
  return {
    ready: !!preview.value || from !== "draft",
    view: h(
      "section.card",
      { key: data },
      h(
        "div.title",
        {},
        h("h2", {}, h("bdi", {}, data === "." ? folder.name : data)),
        h("span.quiet", {}, format.value?.format),
        mark("Private"),
      ),
      readingPanel(format.value, preview, format.problem ?? preview.problem ?? failure),
    ),
  };
}

const welcome = () =>
  h(
    "section.card.welcome",
    { key: "welcome" },
    h("h2", {}, "From a table of people to one that you can publish"),
    h(
      "p",
      {},
      "twofold adds noise that protects each person, and keeps the shares and the relations between columns. You get a table of the same shape, a receipt that states the guarantee, and a page for its readers.",
    ),
    h("p", {}, "It reads CSV, Excel, SPSS, Stata, SAS, Parquet and SQLite."),
    h(
      "p",
      {},
      "Your data stay on this computer, and nothing is spent until you confirm it in step 4.",
    ),
  );

export function chooseStep() {
  const chosen = table() ? chosenTable() : { ready: false, view: welcome() };
  const stop = () => starting.run && cancel(starting.run);
  return [
    heading("Choose a table", "Pick the file that you want to publish, and check how it is read."),
    h("div.split", {}, fileList(), h("div", {}, chosen.view, releaseList("Earlier releases"))),
    stepBar(
      undefined,
      starting.busy
        ? [
            waiting("Reading the table", starting.progress),
            button("Cancel", stop, { class: "link" }),
          ]
        : table() && startMenu(),
      forward("Describe the columns", chosen.ready && !starting.busy, start),
    ),
  ];
}

// What the person has chosen so far. The server keeps it in their folder, and the browser nowhere.

import { request } from "./server.js";
import { redraw } from "./view.js";

/** @import { Json, Message } from "./server.js" */

/**
 * The work on one table, or on linked ones.
 * @typedef {object} Table
 * @property {string} data Its path in the folder.
 * @property {Record<string, Json>} reading Options for reading it.
 * @property {string} [unit] Of linked tables, the one that holds the people.
 * @property {string} start "draft", "resume", or the path of a saved schema.
 * @property {string} [text] The schema as TOML.
 * @property {string} [part] What is selected in the schema.
 * @property {string} schemaFile
 * @property {string} trust
 * @property {number} epsilon
 * @property {string} ledger
 * @property {string} [folder] Of the next release, if it is not the suggested one.
 * @property {string} [extension]
 */
/** @typedef {{ step: string, browsing: string, data?: string, tables: Table[], release?: number }} Work */

/** @type {Work} */
export const work = { step: "choose", browsing: "", tables: [] };

/** @type {{ name: string, path: string, problem?: Message }} */
export const folder = { name: "", path: "" };

let revision = -1;
let unsaved = false;
let saving = false;

/** The table that is worked on. Every step after the first has one. */
export const table = () =>
  /** @type {Table} */ (work.tables.find(({ data }) => data === work.data));

export const isSaving = () => saving;

/** Takes the saved work, unless this tab has the latest. */
export async function loadWork() {
  const saved = await request("work");
  folder.problem = saved.problem;
  if (!saved.problem && !saving && saved.revision > revision) {
    revision = saved.revision;
    Object.assign(folder, saved.folder);
    Object.assign(work, { data: undefined, release: undefined }, saved.work);
  }
  redraw();
}

async function save() {
  saving = true;
  let answer;
  while (unsaved && !answer?.problem) {
    unsaved = false;
    answer = await request("work", { revision, work });
    revision = answer.revision ?? revision;
  }
  saving = false;
  const wanted = JSON.stringify(work);
  if (answer.problem?.kind === "conflict") await loadWork();
  // Two tabs that follow one release both go on to the same step, and then nothing is lost.
  const agreed = answer.problem?.kind === "conflict" && JSON.stringify(work) === wanted;
  folder.problem = agreed ? undefined : answer.problem;
  redraw();
}

/**
 * Changes the work or one of its tables, and saves it.
 * @template {Work | Table} Part
 * @param {Part} part
 * @param {Partial<Part>} changes
 */
export function change(part, changes) {
  Object.assign(part, changes);
  unsaved = true;
  if (!saving) save();
  redraw();
}

/** @param {string} path The name of a file without its extensions, or that of a folder. */
export function stemOf(path) {
  const name = path === "." ? folder.name : path.slice(path.lastIndexOf("/") + 1);
  return name.replace(/(\.(gz|zst))?$/i, "").replace(/(?<=.)\.\w+$/, "");
}

/** @param {string} path Where the files that go with this table begin: beside it, with its name. */
export const beside = (path) => path.slice(0, path.lastIndexOf("/") + 1) + stemOf(path);

/** @param {string} data */
export function chooseTable(data) {
  if (!work.tables.some((known) => known.data === data)) {
    work.tables.push({
      data,
      reading: {},
      start: "draft",
      schemaFile: `${beside(data)}.toml`,
      trust: "curator",
      epsilon: 1,
      ledger: `${beside(data)}.ledger.json`,
    });
  }
  change(work, { data, release: undefined });
}

/** The options that say which table is read, and how. */
export const input = () => ({ data: table().data, ...table().reading });

/** @param {string} step */
export const goTo = (step) => change(work, { step });

// The schema that is being edited. It is a TOML text, which only the verb `edit` reads or changes.

import { ask } from "./answers.js";
import { confirm } from "./dialog.js";
import { held, request, run } from "./server.js";
import { h, redraw } from "./view.js";
import { change, input, table } from "./work.js";

/** @import { Json, Message } from "./server.js" */

/** @typedef {(string | number)[]} Path */
/** @typedef {{ path: Path, name: string, treatment: string, described: boolean, remark?: string }} ColumnEntry */
/** @typedef {{ path: Path, name?: string, columns: ColumnEntry[] }} TableEntry */
/** @typedef {{ path: Path, kind: string, keys: Json }} Suggestion */
/** @typedef {{ toml: string, document: Json, tables: TableEntry[], suggestions: Suggestion[] }} Schema */

/** @type {Schema | undefined} */
let latest;

/** @type {{ waiting: number, problem?: Message, undo: string[], redo: string[], data?: string }} */
export const editing = { waiting: 0, undo: [], redo: [] };

/** @returns {{ value?: Schema, problem?: Message }} The schema as data, once that has come. */
export function openSchema() {
  const { text, data } = table();
  if (editing.data !== data)
    Object.assign(editing, { undo: [], redo: [], problem: undefined, data });
  if (latest?.toml === text) return { value: latest };
  const answer = ask("edit", { schema: { toml: text } });
  if (!answer.pending && answer.value) latest = answer.value;
  return answer.pending ? {} : answer;
}

/** The schema, where a screen has waited for it already. */
export const schema = () => /** @type {Schema} */ (latest);

/**
 * @param {Path} path
 * @returns {Json} What the schema holds there.
 */
export const at = (path) => path.reduce((part, step) => part?.[step], schema().document);

/**
 * @param {TableEntry} owner
 * @param {string} name
 * @returns {string} What options and messages call a column.
 */
export const fullName = (owner, name) => (owner.name ? `${owner.name}.${name}` : name);

/** The option that hands the schema to a verb. */
export const schemaOption = () => ({ schema: { toml: table().text } });

/** What is wrong with the schema, if anything. */
export const checkSchema = () => ask("check", schemaOption(), { scope: table().data });

/** @param {Schema} next Becomes the schema, in a step that can be undone. */
export function replaceSchema(next) {
  const { text, data } = table();
  if (editing.data !== data) Object.assign(editing, { undo: [], problem: undefined, data });
  if (text !== undefined && text !== next.toml) editing.undo.push(text);
  editing.redo = [];
  latest = next;
  change(table(), { text: next.toml, start: "resume" });
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Does `task` after the edits that came before it.
 * @param {() => Promise<Message | undefined>} task
 */
function enqueue(task) {
  const { data } = table();
  editing.waiting++;
  redraw();
  return (queue = queue.then(async () => {
    if (table().data === data) editing.problem = await task();
    editing.waiting--;
    redraw();
  }));
}

/** @param {Json[]} edits */
async function apply(edits) {
  const { text } = table();
  const { result, problem } = await run("edit", { ...schemaOption(), edits: held(edits) });
  if (result && table().text === text) replaceSchema(result.figures);
  return problem;
}

/** @param {Json[]} edits As the verb `edit` takes them. Together they are one step to undo. */
export const edit = (...edits) => enqueue(() => apply(edits));

/**
 * The edit that sets a key, or removes it if the value is null.
 * @param {Path} path
 * @param {Json} value
 */
export const set = (path, value) => ({ edit: "set", path, value });

/**
 * Takes a part of the schema from a new draft.
 * @param {Path} path
 * @param {Json} options For the draft.
 */
export const draftPart = (path, options) =>
  enqueue(async () => {
    const { unit, tables, header, reading } = schema().document;
    // The draft must read the file as the schema says, as far as its format needs that.
    const format = await run("format", { data: table().data });
    const said = Object.entries({
      ...reading,
      header: header === false ? false : undefined,
      unit: tables && unit,
    }).filter(([option]) => format.result?.figures.options.includes(option));
    const chosen = Object.entries(input()).filter(([, value]) => value !== undefined);
    const { result, problem } = await run(
      "draft",
      { ...Object.fromEntries([...said, ...chosen]), ...options },
      { onProgress: redraw },
    );
    return problem ?? apply([{ edit: "adopt", path, draft: result.figures.toml }]);
  });

/** @param {"undo" | "redo"} way */
export const travel = (way) =>
  enqueue(async () => {
    const text = editing[way].pop();
    if (text === undefined) return undefined;
    const { result, problem } = await run("edit", { schema: { toml: text } });
    if (problem) return problem;
    editing[way === "undo" ? "redo" : "undo"].push(table().text ?? "");
    latest = result.figures;
    change(table(), { text });
    return undefined;
  });

/** Resolves when every edit so far has been made. */
export const edited = () => queue;

/**
 * Writes the schema to its file, and asks before it replaces another text.
 * @returns {Promise<{ saved: boolean, problem?: Message }>}
 */
export async function saveSchema() {
  await edited();
  const { schemaFile: path, text } = table();
  let { problem } = await request("schema", { path, text });
  if (problem?.kind === "conflict") {
    const body = h(
      "p",
      {},
      "A file of that name exists, and holds another schema. To keep it, cancel and choose another name.",
    );
    if (!(await confirm(`Replace ${path}?`, body, "Replace it"))) return { saved: false };
    ({ problem } = await request("schema", { path, text, replace: true }));
  }
  return { saved: !problem, problem };
}

// Requests to the workbench's server. Addresses are relative, and so carry the token.

import { redraw } from "./view.js";

/** @typedef {any} Json */
/** @typedef {(string | { option: string, on?: boolean })[]} Phrase */
/**
 * A note, a warning or an error, as the C entry gives it.
 * @typedef {object} Message
 * @property {string} kind
 * @property {{ file?: string, table?: string, line?: number, row?: number, column?: string }} [place]
 * @property {string} [where] The place in words. It lacks a column that the cause names.
 * @property {Phrase} cause
 * @property {Phrase[]} [remedies]
 * @property {string[]} [options]
 */
/** @typedef {{ stage: string, done: number, total: number }} Progress */
/** @typedef {{ result?: Json, problem?: Message, notes: Message[] }} Outcome */

export const connection = { lost: false };

/**
 * @param {string} text
 * @returns {Message}
 */
export const problemOf = (text) => ({ kind: "usage", cause: [text] });

/**
 * Gets `path`, or posts `body` to it. A refusal is an answer with a `problem`.
 * @param {string} path
 * @param {Json} [body]
 * @returns {Promise<Json>}
 */
export async function request(path, body) {
  const text = JSON.stringify(body);
  // A short request outlives the page, so a reload loses no change.
  const post = text && { method: "POST", body: text, keepalive: text.length < 8000 };
  try {
    const response = await fetch(`api/${path}`, post || {});
    if (response.status === 413) return { problem: problemOf("this is too large to be saved.") };
    const answer = await response.json();
    if (connection.lost) redraw();
    connection.lost = false;
    return answer;
  } catch {
    connection.lost = true;
    redraw();
    return { problem: { kind: "interrupted", cause: ["the workbench has stopped."] } };
  }
}

/** @param {number} id */
export const cancel = (id) => request(`runs/${id}/cancel`, {});

/**
 * Follows a run to its end.
 * @param {number} id
 * @param {(progress: Progress) => void} onProgress Is not told of a run that ends at once.
 * @returns {Promise<Outcome>}
 */
export async function follow(id, onProgress) {
  for (let pause = 4; ; pause = Math.min(2 * pause, 200)) {
    await new Promise((resume) => setTimeout(resume, pause));
    const state = await request(`runs/${id}`);
    if (!state.running) return { notes: [], ...state };
    if (pause === 200) onProgress(state);
  }
}

/** Runs that nobody wants once the page is gone. A release is not among them. */
const unwanted = new Set();
addEventListener("pagehide", () => {
  for (const id of unwanted) cancel(id);
});

/**
 * Runs a verb that spends nothing.
 * @param {string} verb
 * @param {Json} options
 * @param {{ onStart?: (id: number) => void, onProgress?: (progress: Progress) => void }} watch
 * @returns {Promise<Outcome>}
 */
export async function run(verb, options, { onStart, onProgress = () => {} } = {}) {
  const { id, problem } = await request("runs", { verb, options });
  if (problem) return { problem, notes: [] };
  onStart?.(id);
  unwanted.add(id);
  const outcome = await follow(id, onProgress);
  unwanted.delete(id);
  return outcome;
}

/** @param {Json} value A value as the C entry takes a file that the request holds. */
export const held = (value) => ({ json: JSON.stringify(value) });

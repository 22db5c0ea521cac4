// Lets a screen ask a verb while it is drawn. The page is drawn again when the answer comes.

import { cancel, run } from "./server.js";
import { redraw } from "./view.js";

/** @import { Json, Message, Progress } from "./server.js" */

/**
 * @typedef {object} Answer
 * @property {Json} [value] The verb's figures. While `pending`, they answer an earlier question.
 * @property {Message} [problem]
 * @property {Message[]} notes
 * @property {boolean} pending
 * @property {Progress} [progress] Set only when the wait is long enough to be noticed.
 */
/** @typedef {{ answer: Answer, scope: string, key: string, options: Json, run?: number, busy?: boolean }} Slot */

/** @type {Map<string, Slot>} */
const slots = new Map();

/**
 * Has one run going at a time, until the latest question is answered.
 * @param {string} verb
 * @param {Slot} slot
 */
async function answer(verb, slot) {
  slot.busy = true;
  for (let options; options !== slot.options; ) {
    options = slot.options;
    const outcome = await run(verb, options, {
      onStart: (id) => (slot.run = id),
      onProgress(progress) {
        slot.answer.progress = progress;
        redraw();
      },
    });
    const { result, problem, notes } = outcome;
    slot.run = undefined;
    if (options === slot.options) {
      slot.answer = { value: result?.figures, problem, notes, pending: false };
    }
  }
  slot.busy = false;
  redraw();
}

/**
 * @param {string} verb
 * @param {Json} options
 * @param {object} [reuse]
 * @param {Json} [reuse.scope] An earlier answer is shown meanwhile only if this is the same.
 * @param {Json} [reuse.key] All that a good answer depends on, if that is less than `options`.
 * @returns {Answer}
 */
export function ask(verb, options, { scope = "", key = options } = {}) {
  const wanted = { scope: JSON.stringify(scope), key: JSON.stringify(key), options };
  const slot = slots.get(verb) ?? { ...wanted, key: "", answer: { notes: [], pending: true } };
  slots.set(verb, slot);
  const mended = slot.answer.problem && JSON.stringify(slot.options) !== JSON.stringify(options);
  if (slot.key === wanted.key && !mended) return slot.answer;
  const kept = slot.scope === wanted.scope ? slot.answer : { notes: [] };
  Object.assign(slot, wanted, { answer: { ...kept, progress: undefined, pending: true } });
  if (slot.run) cancel(slot.run);
  slot.run = undefined;
  if (!slot.busy) answer(verb, slot);
  return slot.answer;
}

export const isAsking = () => [...slots.values()].some(({ busy }) => busy);

/** @param {string[]} verbs Their answers may be out of date, because a file has changed. */
export function askAgain(...verbs) {
  for (const verb of verbs) {
    const slot = slots.get(verb);
    if (slot) slot.key = "";
  }
  redraw();
}

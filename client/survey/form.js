// The screen with the questions. True answers exist only in its controls.

import { byId, say } from "./dom.js";
import { words } from "./language.js";
import { Questions } from "./questions.js";
import { show } from "./screens.js";

/** @import { Plan, Randomizer, Report } from "./twofold.js" */

export class Form {
  #plan;
  #randomizer;
  /** @type {Questions | null} */
  #questions = null;

  /**
   * @param {Plan} plan
   * @param {Randomizer} randomizer
   */
  constructor(plan, randomizer) {
    this.#plan = plan;
    this.#randomizer = randomizer;
    byId("survey").onsubmit = (event) => event.preventDefault();
  }

  get isOpen() {
    return this.#questions !== null;
  }

  open() {
    this.#questions = new Questions(this.#plan, this.#randomizer, byId("questions"));
    show("asking");
  }

  /** Puts a cover in the place of a form that shows answers. They are never shown again. */
  pause() {
    if (!this.#questions?.showsAnswers) return;
    this.#questions.conceal();
    this.#cover(true);
    byId("paused-title").focus();
  }

  resume() {
    this.#cover(false);
    if (!this.#questions?.focusOpen()) byId("send").focus();
  }

  /** @param {boolean} covered */
  #cover(covered) {
    byId("paused").hidden = !covered;
    byId("sheet").hidden = covered;
  }

  /** Removes the controls, so that not even Undo brings an answer back. */
  close() {
    this.#questions = null;
    byId("questions").replaceChildren();
    byId("questions").oninput = byId("questions").onchange = null;
    say(byId("problem"), "");
    this.#cover(false);
    for (const details of byId("asking").querySelectorAll("details")) details.open = false;
  }

  /**
   * Draws the report and closes the form, or shows what is wrong and returns null.
   * @returns {Report | null}
   */
  draw() {
    const given = this.#questions?.read();
    if (!given) return null;
    try {
      const report = this.#randomizer.report(given.answers, given.kept);
      this.close();
      return report;
    } catch (error) {
      const cause = error instanceof Error ? error.message : `${error}`;
      say(byId("problem"), `${words("nothing_sent")} ${words("for_team", { cause })}`);
      return null;
    }
  }
}

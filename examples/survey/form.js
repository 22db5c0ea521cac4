// The screen with the questions. True answers exist only in its controls.

import { byId, say } from "./dom.js";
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

  /** Removes the controls, so that not even Undo brings an answer back. */
  close() {
    this.#questions = null;
    byId("questions").replaceChildren();
    byId("questions").oninput = byId("questions").onchange = null;
    say(byId("problem"), "");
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
      say(byId("problem"), `Nothing was sent: ${error instanceof Error ? error.message : error}`);
      return null;
    }
  }
}

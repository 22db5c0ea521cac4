// A question that must be answered before anything else happens.

import { h, show } from "./view.js";

/** @import { Child } from "./view.js" */

/**
 * The focus begins on Cancel, and the second click of a double click does not count, so nobody
 * agrees by accident.
 * @param {string} title
 * @param {Child} body
 * @param {string} agreement The words on the button that agrees.
 * @returns {Promise<boolean>}
 */
export function confirm(title, body, agreement) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("dialog"));
  if (dialog.open) return Promise.resolve(false);
  return new Promise((resolve) => {
    /** @param {boolean} agreed */
    const answer = (agreed) => (/** @type {UIEvent} */ event) => {
      if (event.detail > 1) return;
      dialog.close();
      resolve(agreed);
    };
    dialog.oncancel = () => resolve(false);
    dialog.replaceChildren();
    show(dialog, [
      h("h2", { id: "dialog-title" }, title),
      body,
      h(
        "div.actions",
        {},
        h("button", { type: "button", autofocus: true, onclick: answer(false) }, "Cancel"),
        h("button.primary", { type: "button", onclick: answer(true) }, agreement),
      ),
    ]);
    dialog.showModal();
  });
}

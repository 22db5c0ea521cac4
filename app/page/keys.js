// Small editors for keys that a column and a whole schema both have.

import { button, chips, settings, textForm } from "./controls.js";
import { KEYS } from "./messages.js";
import { at, edit, set } from "./schema.js";
import { h } from "./view.js";
import { capitalized, listOf } from "./words.js";

/** @import { Path } from "./schema.js" */
/** @import { Json } from "./server.js" */

/**
 * The edit that sets a list, or removes one that is empty.
 * @param {Path} path
 * @param {Json[]} items
 */
export const setList = (path, items) => set(path, items.length > 0 ? items : null);

/** @param {Path} owner */
export function missingSpellings(owner) {
  const path = [...owner, "missing"];
  const spellings = listOf(at(path));
  const words = spellings.map((spelling) => String(spelling) || "(empty)");
  return [
    chips(words, (place) =>
      edit(
        setList(
          path,
          spellings.filter((_, i) => i !== place),
        ),
      ),
    ),
    textForm("Also means missing", "Add", (text) => edit(set(path, [...spellings, text]))),
  ];
}

/**
 * @param {Json} value
 * @returns {string}
 */
function inWords(value) {
  if (Array.isArray(value)) {
    return value.map(inWords).join(value.some(Array.isArray) ? "; " : ", ");
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  return Object.entries(value)
    .map(([key, inner]) => `${key}: ${inWords(inner)}`)
    .join("; ");
}

/**
 * Lists the keys that have no control, since they are published too.
 * @param {Path} path
 * @param {string} shown The keys that have one, with spaces between them.
 */
export function otherKeys(path, shown) {
  const others = Object.entries(at(path)).filter(([key]) => !shown.split(" ").includes(key));
  const items = others.map(([key, value]) => {
    const name = KEYS.get(key) ?? capitalized(key.replaceAll("_", " "));
    return h(
      "li",
      { key },
      h("span", {}, h("strong", {}, `${name}: `), inWords(value)),
      button("Remove", () => edit(set([...path, key], null)), {
        class: "link",
        "aria-label": `Remove ${name}`,
      }),
    );
  });
  return items.length > 0 && settings("Further settings", h("ul.lines", {}, items));
}

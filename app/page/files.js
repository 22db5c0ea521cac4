// The files of the person's folder.

import { request } from "./server.js";
import { redraw } from "./view.js";

/** @import { Message } from "./server.js" */

/** @typedef {{ name: string, path: string, folder: boolean, size: number }} Entry */

/** @type {Map<string, { entries: Entry[], problem?: Message, known: boolean, stale?: boolean }>} */
const listings = new Map();

/** @param {string} path "" for the folder itself. The page is drawn again when the list comes. */
export function filesIn(path) {
  const listing = listings.get(path) ?? { entries: [], known: false, stale: true };
  if (!listing.stale) return listing;
  listings.set(path, { ...listing, stale: false });
  request("files", { path: path || "." }).then(({ entries = [], problem }) => {
    /** @type {Entry[]} */
    const found = entries.map((/** @type {Entry} */ entry) => ({
      ...entry,
      path: path ? `${path}/${entry.name}` : entry.name,
    }));
    found.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    listings.set(path, { entries: found, problem, known: true });
    redraw();
  });
  return listing;
}

export function listAgain() {
  for (const listing of listings.values()) listing.stale = true;
  redraw();
}

/** @param {string} path */
export const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/**
 * @param {string} data
 * @param {RegExp} pattern
 * @returns {string[]} The files of such a name that lie beside a table, or at the top.
 */
export const filesNear = (data, pattern) =>
  [...new Set([parentOf(data), ""])]
    .flatMap((path) => filesIn(path).entries)
    .filter((entry) => !entry.folder && pattern.test(entry.name))
    .map((entry) => entry.path);

/** The reader's work on cells, kept in the browser. docs/formats.md gives the format. */

import { isAvailable, Store } from "../kit/storage.js";
import { ROOT } from "./assets.js";

export const store = new Store(`lsq-cells:1:${ROOT.pathname}:`);

const blocked = !isAvailable();

/** Why the work is not being saved, if it is not. */
export function warning() {
  if (!blocked && !store.failing) return "";
  return "This browser is not saving your work. Download the chapter before you leave the page.";
}

/** All the work saved for this book, by cell id. */
export function load() {
  /** @type {Map<string, {page: string, text: string, solved: boolean}>} */
  const found = new Map();
  for (const id of store.keys()) {
    const work = store.get(id);
    if (typeof work?.text === "string") found.set(id, work);
  }
  return found;
}

/** The reader's work on a chapter's cells and pads, in the browser. docs/formats.md has the format. */

import { isAvailable, Store } from "../kit/storage.js";
import { ROOT } from "./assets.js";

/** @typedef {import("./cell.js").Work & {page: string, kind?: string, code?: string}} Saved */

export const store = new Store(`lsq-cells:1:${ROOT.pathname}:`);

const blocked = !isAvailable();

/** Why the work is not being saved, if it is not. */
export function warning() {
  if (!blocked && !store.failing) return "";
  return "This browser is not saving your work. Download the chapter before you leave the page.";
}

/**
 * A record may have come from a file, so nothing in it is taken on trust.
 * @param {string} id
 * @returns {Saved | null}
 */
export function read(id) {
  const { page, text, solved, right, kind, code } = store.get(id) ?? {};
  if (typeof text !== "string") return null;
  const sound = typeof right?.text === "string" && typeof right.verdict === "string";
  return {
    page,
    text,
    solved: solved === true,
    right: sound ? right : undefined,
    kind,
    code: typeof code === "string" ? code : undefined,
  };
}

/**
 * Let work follow its cell to a new id or page. Where both ids have work, both keep it.
 * @param {Record<string, {id: string, page: string}>} renamed by old id
 */
export function follow(renamed) {
  for (const [old, { id, page }] of Object.entries(renamed)) {
    const record = store.get(old);
    if (!record) continue;
    if (id === old) {
      if (record.page !== page) store.set(id, { ...record, page });
    } else if (!store.get(id) && store.set(id, { ...record, page })) store.set(old, null);
  }
}

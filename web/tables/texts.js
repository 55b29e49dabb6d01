/**
 * The whole text of each table that the reader has opened, by its scene's id. One table could fill
 * the storage that all other work shares, so these go in the browser's database.
 */

import { createStore, del, get, set } from "idb-keyval";

/** @typedef {import("../figures/playground/shelf.js").Entry} Entry */

const database = createStore("lsq-playground-tables-v1", "texts");

/** @type {(id: string, text: string) => Promise<boolean>} whether the browser kept it */
export async function keepText(id, text) {
  try {
    await set(id, text, database);
    return true;
  } catch {
    return false;
  }
}

/** @type {(id: string) => Promise<string | undefined>} */
export async function keptText(id) {
  try {
    return await get(id, database);
  } catch {
    return undefined;
  }
}

/** Keeps the texts of one playground's tables in step with its menu. */
export class Texts {
  /** @type {Map<string, "reading" | "missing" | "writing" | "kept" | "refused">} by id */
  #states = new Map();
  #changed;

  /** @param {(entry: Entry) => void} changed called when its text has been read or written */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {Entry} entry */
  stateOf({ id }) {
    return this.#states.get(id);
  }

  /** @param {Entry[]} entries the menu as it is now */
  follow(entries) {
    for (const [id, state] of this.#states) {
      if (state === "reading" || entries.some((entry) => entry.id === id)) continue;
      this.#states.delete(id);
      forget(id);
    }
    for (const entry of entries.filter(({ reading }) => reading)) {
      const state = this.stateOf(entry);
      if (entry.text && (!state || state === "missing")) this.#write(entry, entry.text);
      else if (!entry.text && (!state || state === "kept")) this.#read(entry);
    }
  }

  /** @param {Entry} entry whose text another tab may still have been writing when we last looked */
  lookAgain(entry) {
    if (!entry.text && this.stateOf(entry) === "missing") this.#read(entry);
  }

  /** @type {(entry: Entry, text: string) => Promise<void>} */
  async #write(entry, text) {
    this.#states.set(entry.id, "writing");
    const kept = await keepText(entry.id, text);
    if (this.#states.has(entry.id)) this.#states.set(entry.id, kept ? "kept" : "refused");
    this.#changed(entry);
  }

  /** @param {Entry} entry */
  async #read(entry) {
    this.#states.set(entry.id, "reading");
    const text = await keptText(entry.id);
    entry.text ??= text;
    this.#states.set(entry.id, text ? "kept" : "missing");
    this.#changed(entry);
  }
}

/** @param {string} id */
async function forget(id) {
  try {
    await del(id, database);
  } catch {
    // A browser that refuses this has not kept it either.
  }
}

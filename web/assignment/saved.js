/**
 * Where assignments are kept in the browser: storage 1 of docs/formats.md.
 *
 * What is typed goes to the book's ordinary storage, which has it before the next keystroke. That
 * holds only a few megabytes, so files, photographs and whatever it refuses go to IndexedDB. Each
 * record says when it was written, and of two with one key the later counts.
 */

import { createStore, delMany, entries, keys, set } from "idb-keyval";
import { Store } from "../kit/storage.js";

/** @typedef {{at: number} & Record<string, any>} Entry */

const NAME = "lsq-assignment:1:";
/** In characters. Some editors keep a pasted picture in a cell's text. */
const LONGEST_TYPED = 50_000;

export class Saved {
  /** @type {Map<string, Entry>} */
  #records = new Map();
  /** @type {Set<string>} The keys that only this tab's memory has. */
  #refused = new Set();
  #writing = 0;
  #small = new Store(NAME);
  #large = createStore(NAME, "records");
  #otherTabs = new BroadcastChannel(NAME);
  #changed;

  /** @param {() => void} changed another tab has written, or a write has ended */
  constructor(changed) {
    this.#changed = changed;
  }

  /** Read all that is stored, and follow the other tabs from now on. */
  async load() {
    this.#small.watch((key) => {
      this.#take(key, this.#small.get(key));
      this.#changed();
    });
    this.#otherTabs.onmessage = ({ data }) => {
      this.#take(data.key, data.record);
      this.#changed();
    };
    for (const [key, record] of await entries(this.#large).catch(() => [])) {
      this.#take(String(key), record);
    }
    for (const key of this.#small.keys()) this.#take(key, this.#small.get(key));
  }

  /** Whether a write is still on its way. */
  get writing() {
    return this.#writing > 0;
  }

  /** @param {string} prefix */
  keys(prefix) {
    return [...this.#records.keys()].filter((key) => key.startsWith(prefix));
  }

  /** @param {string} key */
  get(key) {
    return this.#records.get(key);
  }

  /**
   * Whether a reload would lose any of the records under `prefix`.
   * @param {string} prefix
   */
  failing(prefix) {
    return this.keys(prefix).some((key) => this.#refused.has(key));
  }

  /**
   * Keep what the student has typed.
   * @param {string} key
   * @param {object} fields
   */
  setTyped(key, fields) {
    const record = this.#remember(key, fields);
    const isShort = JSON.stringify(record).length <= LONGEST_TYPED;
    if (isShort && this.#small.set(key, record)) this.#refused.delete(key);
    else this.#write(key);
  }

  /**
   * @param {string} key
   * @param {object} fields
   */
  set(key, fields) {
    this.#remember(key, fields);
    this.#write(key);
  }

  /**
   * Offer the browser again what it refused, since room may have been made.
   * @param {string} prefix
   */
  retry(prefix) {
    if (this.writing) return;
    for (const key of this.keys(prefix)) if (this.#refused.has(key)) this.#write(key);
  }

  /**
   * Find what has gone from storage, as when another tab discards it or the browser's data are
   * cleared. The work on show counts as refused, so that its next change saves it all again.
   * @param {string} prefix that work's
   */
  async verify(prefix) {
    if (this.writing) return;
    const expected = this.keys("").filter((key) => !this.#refused.has(key));
    const stored = new Set([...(await keys(this.#large).catch(() => [])), ...this.#small.keys()]);
    for (const key of expected.filter((key) => !stored.has(key))) {
      if (key.startsWith(prefix)) this.#refused.add(key);
      else this.#records.delete(key);
    }
    this.#changed();
  }

  /** @param {string} prefix */
  async discard(prefix) {
    const discarded = this.keys(prefix);
    await delMany(discarded, this.#large).catch(() => {}); // If it is blocked, it has nothing.
    for (const key of discarded) {
      this.#records.delete(key);
      this.#small.set(key, null);
    }
    this.#changed();
  }

  /**
   * @param {string} key
   * @param {object} fields
   */
  #remember(key, fields) {
    // Later than the record that it replaces, even if the clock has been put back.
    const record = { ...fields, at: Math.max(Date.now(), (this.get(key)?.at ?? 0) + 1) };
    this.#records.set(key, record);
    return record;
  }

  /** @param {string} key */
  async #write(key) {
    const record = this.get(key);
    this.#writing += 1;
    try {
      await set(key, record, this.#large);
      this.#refused.delete(key);
      this.#otherTabs.postMessage({ key, record });
    } catch {
      if (record === this.get(key)) this.#refused.add(key);
    }
    this.#writing -= 1;
    this.#changed();
  }

  /**
   * @param {string} key
   * @param {any} record from storage, so it may be anything
   */
  #take(key, record) {
    if (typeof record?.at !== "number" || record.at < (this.get(key)?.at ?? 0)) return;
    this.#records.set(key, record);
    this.#refused.delete(key);
  }
}

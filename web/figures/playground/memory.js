/** A playground's work, kept in the browser. The format is in docs/formats.md. */

import { Store } from "../../kit/storage.js";
import { isValid } from "./link.js";
import { fromPlain, same, toPlain } from "./scene.js";

/** @typedef {import("./shelf.js").Entry} Entry */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {{current?: string, start?: string, shows?: Record<string, boolean>}} Place */

/** A browser gives a site about 5 million characters, and the reader's answers need some too. */
const LONGEST_TABLE = 1_500_000;
const TABLE = " table";

export class Memory {
  /** @type {Store} */
  #scenes;
  /** @type {Store} apart from the scenes, since a scene is whole without its table. */
  #tables;
  /** @type {Set<string>} the ids of the tables that the browser would not take */
  #refused = new Set();

  /**
   * @param {number} place which playground on the page it is for
   * @param {Entry} first the entry that the figure starts on
   */
  constructor(place, first) {
    const prefix = `lsq-playground-v1 ${location.pathname} ${place} `;
    this.#scenes = new Store(prefix);
    this.#tables = new Store(prefix);
    this.start = first.id;
    // Older records do not say what they started from. It was what the page comes with.
    if (document.readyState !== "loading") return;
    const [own, where] = [this.#scenes.get("own"), this.#scenes.get("place")];
    const moves = own && first.id.startsWith("own-") && !this.#scenes.get(first.id);
    if (moves && this.#scenes.set(first.id, own)) this.#scenes.set("own", null);
    if (where && !where.start) this.keepPlace(where);
  }

  /** What to tell the reader, if anything. */
  get warning() {
    if (!this.#scenes.failing) return "";
    return (
      "This browser’s storage is full or switched off, so a reload would lose your latest work. " +
      "Copy a link or download the CSV to keep it."
    );
  }

  /**
   * Put the kept work into `entries`, and add those that the reader opened.
   * @param {Entry[]} entries
   * @returns {Place & {damaged: boolean}}
   */
  recall(entries) {
    const damaged = this.#scenes.keys().filter((id) => isScene(id) && !this.refresh(entries, id));
    const { current, start, shows } = this.#scenes.get("place") ?? {};
    return { shows, damaged: damaged.length > 0, ...(start === this.start && { current }) };
  }

  /**
   * Make `entries` agree with what is kept under `id`. Returns false if that is damaged.
   * @type {(entries: Entry[], id: string) => boolean}
   */
  refresh(entries, id) {
    const known = entries.find((entry) => entry.id === id);
    const record = this.#scenes.get(id);
    if (!record) {
      if (this.#scenes.keys().includes(id)) return false;
      if (known?.opened) entries.splice(entries.indexOf(known), 1);
      else if (known) known.work = known.home;
      return true;
    }
    try {
      const work = sceneIn(record.work ?? record.home);
      if (known && !known.opened) known.work = work;
      else if (record.home || id.startsWith("own")) {
        const entry = { ...openedIn(record), id, work, text: this.#textOf(id) ?? known?.text };
        if (known) Object.assign(known, entry);
        else entries.push(entry);
      }
      return true;
    } catch {
      return false;
    }
  }

  /**
   * Hear of each scene that another tab, or a file of progress, changes.
   * @param {(id: string) => void} listen
   * @param {AbortSignal} signal
   */
  watch(listen, signal) {
    const stop = this.#scenes.watch((key) => isScene(key) && listen(key));
    signal.addEventListener("abort", stop);
  }

  /** @param {Entry} entry It has a key of its own, so that tabs on different scenes never clash. */
  keep(entry) {
    const { id, title, opened, home, work, reading, aside = {} } = entry;
    const others = Object.entries(aside).map(([key, scene]) => [key, toPlain(scene)]);
    const record = {
      ...(opened && { title, home: toPlain(home) }),
      ...(!same(work, home) && { work: toPlain(work) }),
      ...(reading && { reading, aside: Object.fromEntries(others) }),
    };
    // The table goes first, for a tab that hears of the scene, but gives way if both do not fit.
    this.#keepTable(entry);
    const kept = this.#scenes.set(id, record.home || record.work ? record : null);
    if (!kept && this.#textOf(id)) {
      this.#dropTable(id);
      this.#scenes.set(id, record);
    }
  }

  /** @param {Entry} entry Returns whether its undrawn columns will outlast a reload. */
  keepsTable({ id }) {
    return !this.#refused.has(id);
  }

  /** @param {Entry} entry */
  forget({ id }) {
    this.#scenes.set(id, null);
    this.#tables.set(id + TABLE, null);
  }

  /** @param {Place} place */
  keepPlace(place) {
    this.#scenes.set("place", { ...place, start: this.start });
  }

  /** @param {Entry} entry whose text never changes, and so is written once */
  #keepTable({ id, text }) {
    if (!text || this.#refused.has(id) || this.#tables.keys().includes(id + TABLE)) return;
    const kept = text.length <= LONGEST_TABLE && this.#tables.set(id + TABLE, { table: text });
    if (!kept) this.#dropTable(id);
  }

  /** @param {string} id */
  #dropTable(id) {
    this.#tables.set(id + TABLE, null);
    this.#refused.add(id);
  }

  /** @type {(id: string) => string | undefined} */
  #textOf(id) {
    const text = this.#tables.get(id + TABLE)?.table;
    return typeof text === "string" ? text : undefined;
  }
}

/** @param {string} key */
const isScene = (key) => key !== "place" && !key.endsWith(TABLE);

/** @type {(plain: any) => Scene} throws if it is damaged */
function sceneIn(plain) {
  const scene = fromPlain(plain);
  if (!isValid(scene)) throw new RangeError("Not a valid scene.");
  return scene;
}

/**
 * A record with no `home` is work on data that the figure's cell no longer draws.
 * @param {any} record
 */
function openedIn({ title = "Earlier work", work, home = work, reading, aside = {} }) {
  const others = Object.entries(aside).map(([key, plain]) => [key, sceneIn(plain)]);
  return {
    opened: true,
    title: String(title),
    home: sceneIn(home),
    reading,
    aside: Object.fromEntries(others),
  };
}

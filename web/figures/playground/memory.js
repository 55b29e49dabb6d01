/** A playground's work, kept in the browser. The format is in docs/formats.md. */

import { Store } from "../../kit/storage.js";
import { isValid } from "./link.js";
import { fromPlain, same, toPlain } from "./scene.js";

/** @typedef {import("./shelf.js").Entry} Entry */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {{current?: string, start?: string, shows?: Record<string, boolean>}} Place */

/** A browser gives a site about 5 million characters. Large scenes leave these for answers. */
const RESERVE = 400_000;
const MANY_POINTS = 500;

export class Memory {
  /** @type {Store} */
  #scenes;

  /**
   * @param {number} place which playground on the page it is for
   * @param {Entry} first the entry that the figure starts on
   */
  constructor(place, first) {
    this.#scenes = new Store(`lsq-playground-v1 ${location.pathname} ${place} `);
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
        const entry = { ...openedIn(record), id, work };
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
    const write = () => this.#scenes.set(id, record.home || record.work ? record : null);
    if (work.x.length > MANY_POINTS) leavingRoom(write);
    else write();
  }

  /** @param {Entry} entry */
  forget({ id }) {
    this.#scenes.set(id, null);
  }

  /** @param {Place} place */
  keepPlace(place) {
    this.#scenes.set("place", { ...place, start: this.start });
  }
}

/** @param {string} key */
const isScene = (key) => key !== "place";

/** @param {() => void} write is called with the reserve, or most of what is left of it, held back */
function leavingRoom(write) {
  const reserve = new Store("lsq-reserve");
  let size = RESERVE;
  while (size > 1000 && !reserve.set("", [" ".repeat(size)])) size /= 2;
  write();
  reserve.set("", null);
}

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

/**
 * The one door to the browser's storage. docs/formats.md lists the keys and their records.
 *
 * Two tabs are safe so long as each piece of work has a key of its own, is written only when the
 * reader changes it, and is read again when `watch` says so.
 */

/** The browser tells only other tabs of a write. This tells the other scripts of the same page. */
const WRITTEN = "lsq-stored";

/** Whether the browser lets this page store anything. */
export function isAvailable() {
  try {
    localStorage.setItem(WRITTEN, "");
    localStorage.removeItem(WRITTEN);
    return true;
  } catch {
    return false;
  }
}

/** The JSON records whose keys start with one prefix. Blocked or full storage never throws. */
export class Store {
  #prefix;
  /** @type {Map<string, object | null>} What the browser refused, kept until the page closes. */
  #unsaved = new Map();

  /** @param {string} prefix */
  constructor(prefix) {
    this.#prefix = prefix;
  }

  /** Whether a reload would lose something that was written here. */
  get failing() {
    return [...this.#unsaved.values()].some((record) => record !== null);
  }

  /** The keys, without the prefix, in order. */
  keys() {
    const stored = allKeys().filter((key) => key.startsWith(this.#prefix));
    const keys = new Set(stored.map((key) => key.slice(this.#prefix.length)));
    for (const [key, record] of this.#unsaved) {
      if (record) keys.add(key);
      else keys.delete(key);
    }
    return [...keys].sort();
  }

  /**
   * @param {string} key
   * @returns {any} the record as it is now, or null if there is none or it is not JSON
   */
  get(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    try {
      return JSON.parse(localStorage.getItem(this.#prefix + key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {object | null} record null forgets it
   * @returns {boolean} whether the browser kept it
   */
  set(key, record) {
    const whole = this.#prefix + key;
    try {
      if (record) localStorage.setItem(whole, JSON.stringify(record));
      else localStorage.removeItem(whole);
    } catch {
      this.#unsaved.set(key, record);
      return false;
    }
    this.#unsaved.delete(key);
    dispatchEvent(new CustomEvent(WRITTEN, { detail: { key: whole, writer: this } }));
    return true;
  }

  /**
   * Hear of each record that anything but this object writes, in this tab or another.
   * @param {(key: string) => void} listen
   * @returns {() => void} stops listening
   */
  watch(listen) {
    const watching = new AbortController();
    const options = { signal: watching.signal };
    /** @param {string | null} whole null if all storage was cleared, which leaves the page alone */
    const heard = (whole) => {
      if (whole?.startsWith(this.#prefix)) listen(whole.slice(this.#prefix.length));
    };
    /** @param {any} event */
    const writtenHere = ({ detail }) => {
      if (detail.writer !== this) heard(detail.key);
    };
    // A page that the Back button revives has heard nothing while it was away.
    /** @param {PageTransitionEvent} event */
    const revived = ({ persisted }) => {
      if (persisted) for (const key of this.keys()) listen(key);
    };
    addEventListener("storage", ({ key }) => heard(key), options);
    addEventListener(WRITTEN, writtenHere, options);
    addEventListener("pageshow", revived, options);
    return () => watching.abort();
  }
}

function allKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

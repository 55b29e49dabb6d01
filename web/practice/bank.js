/** The problems that the build made, and which of them this reader has met. */

import { loadScript } from "../cells/assets.js";
import { Store } from "../kit/storage.js";

/**
 * `shelves` has a character for each file of a family: the first of its problems' ids.
 * @type {{page: string, version: string, shelves: string, families: Record<string, Family>}}
 */
export const { page, version, shelves, families } = JSON.parse(
  document.getElementById("lsq-practice")?.textContent ?? "",
);
const FOLDER = /** @type {HTMLScriptElement} */ (document.currentScript).src;

/** All three have `at`, a time, and are filed by a problem's key but for the tests. */
export const work = new Store("lsq-practice:");
export const tests = new Store("lsq-test:");
const shown = new Store("lsq-shown:");

/**
 * A page on disk can load a script, but cannot fetch a file.
 * @param {string} family
 * @param {string} shelf
 * @returns {Promise<Problem[]>}
 */
async function fetchShelf(family, shelf) {
  /** @type {any} */
  const script = await loadScript(new URL(`${family}-${shelf}.js?v=${version}`, FOLDER));
  return script.problems ?? [];
}

/** @param {string} key */
export const familyOf = (key) => key.split("/")[0];

/** @param {unknown} key @returns {key is string} */
export const isKey = (key) =>
  typeof key === "string" && /\/[0-9a-f]+$/.test(key) && Object.hasOwn(families, familyOf(key));

/**
 * @param {string} key
 * @returns {Promise<Problem | undefined>} nothing if this edition lacks it
 */
export async function find(key) {
  const [family, id] = key.split("/");
  return (await fetchShelf(family, id[0])).find((problem) => problem.key === key);
}

/**
 * A store's records, the oldest first.
 * @param {Store} store
 * @returns {{key: string, at: number, [field: string]: any}[]}
 */
export function inOrder(store) {
  const records = store.keys().map((key) => ({ ...store.get(key), key }));
  return records.filter(({ at }) => typeof at === "number").sort((a, b) => a.at - b.at);
}

/** Each time that a problem was begun or last shown outside a test, the oldest first. */
export function history() {
  const records = [...inOrder(work), ...inOrder(shown)];
  return records.filter(({ key, test }) => isKey(key) && !test).sort((a, b) => a.at - b.at);
}

/**
 * It has no `text`, so it stays in this browser.
 * @param {string} key
 */
export function noteShown(key) {
  shown.set(key, { version: 1, page, at: Date.now() });
}

/**
 * A problem that the reader has not met, or else the one that they met longest ago.
 * @param {string} family
 * @returns {Promise<{problem: Problem, repeated: boolean}>}
 */
export async function fresh(family) {
  const tested = inOrder(tests).flatMap(({ problems }) => problems);
  const met = [...tested, ...history().map(({ key }) => key)];
  const all = [];
  for (const shelf of shuffled([...shelves])) {
    const problems = await fetchShelf(family, shelf);
    const problem = shuffled(problems).find(({ key }) => !met.includes(key));
    if (problem) return { problem, repeated: false };
    all.push(...problems);
  }
  all.sort((a, b) => met.lastIndexOf(a.key) - met.lastIndexOf(b.key));
  return { problem: all[0], repeated: true };
}

/**
 * @template T
 * @param {T[]} items
 */
export function shuffled(items) {
  const drawn = items.map((item) => ({ item, place: Math.random() }));
  return drawn.sort((a, b) => a.place - b.place).map(({ item }) => item);
}

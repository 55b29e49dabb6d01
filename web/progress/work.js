/** Every kind of work that the browser keeps for this book, under names that suit any host. */

import { crc32 } from "../figures/playground/crc.js";
import { Store } from "../kit/storage.js";

/** The site's own address. Each script of this folder lies in _static/progress/. */
export const ROOT = new URL("../..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/** The start of each kind's keys. A piece of work is named `KIND:REST OF ITS KEY`. */
const PREFIXES = {
  cell: `lsq-cells:1:${ROOT.pathname}:`,
  answer: "lsq-answer:",
  prediction: "lsq-prediction:",
  practice: "lsq-practice:",
  test: "lsq-test:",
  scene: `lsq-playground-v1 ${ROOT.pathname}`,
};

/** What Progress itself keeps: `saved`, `seen`, and a record for each other version. */
export const OWN = `lsq-progress:1:${ROOT.pathname}:`;

/** @param {string} name */
export const kindOf = (name) => name.slice(0, name.indexOf(":"));

/** @type {(key: string) => string | null} null if this key holds no work of this book's */
export function nameOf(key) {
  const [kind, prefix] = Object.entries(PREFIXES).find(([, start]) => key.startsWith(start)) ?? [];
  if (!prefix) return null;
  const rest = key.slice(prefix.length);
  if (kind !== "scene") return `${kind}:${rest}`;
  // Some hosts drop ".html" from an address. Which scene is showing is no work.
  const [, page, id] = /^(chapters\/[\w-]+)(?:\.html)? (\d+ .*)$/.exec(rest) ?? [];
  return page && !id.endsWith(" place") ? `scene:${page} ${id}` : null;
}

/** @type {(name: string) => string | null} undoes `nameOf`; null for an unknown kind */
export function keyOf(name) {
  const [kind, prefix] = Object.entries(PREFIXES).find(([own]) => own === kindOf(name)) ?? [];
  if (!prefix) return null;
  const rest = name.slice(`${kind}:`.length);
  const suffixed = kind === "scene" && location.pathname.endsWith(".html");
  return prefix + (suffixed ? rest.replace(" ", ".html ") : rest);
}

/** @type {(name: string, record: any) => boolean} */
export function isWork(name, record) {
  if (kindOf(name) !== "scene") return typeof record?.text === "string";
  return Boolean(record?.work?.points || record?.home?.points);
}

/** @returns {Map<string, any>} each piece of work, by name */
export function allWork() {
  const [store, found] = [new Store(""), new Map()];
  for (const key of store.keys()) {
    const name = nameOf(key);
    const record = name && store.get(key);
    if (record && isWork(name, record)) found.set(name, record);
  }
  return found;
}

/** @param {Map<string, any>} work */
const checksumOf = (work) => crc32(JSON.stringify([...work]));

/** Note that a file holds all the work as it is now. */
export function noteSaved() {
  new Store(OWN).set("saved", { checksum: checksumOf(allWork()) });
}

/** @param {Map<string, any>} work */
export function isSaved(work) {
  const noted = new Store(OWN).get("saved");
  return noted !== null && noted.checksum === checksumOf(work);
}

/**
 * How much is done on each page: exercises, or where a page has none, practice problems.
 * @param {Map<string, any>} work
 * @returns {Map<string, number>}
 */
export function countDone(work) {
  /** @type {Map<string, Set<string>>} */
  const pages = new Map();
  for (const [name, { page, exercise, solved }] of work) {
    if (solved !== true || !Object.hasOwn(PAGES, page)) continue;
    // The oldest records do not name their exercise, and only an exercise could be solved.
    const isExercise = kindOf(name) !== "practice" && /^Exercise /.test(exercise ?? "Exercise ");
    if (PAGES[page].exercises ? !isExercise : kindOf(name) !== "practice") continue;
    const done = pages.get(page) ?? new Set();
    pages.set(page, done.add(isExercise ? (exercise ?? name) : name));
  }
  const counts = [...pages].map(([page, { size }]) => [
    page,
    Math.min(size, PAGES[page].exercises || size),
  ]);
  return new Map(/** @type {[string, number][]} */ (counts));
}

/** This browser's progress: reading it, and replacing it wholly or not at all. */

import { Store } from "../kit/storage.js";
import { keepText, keptText } from "../tables/texts.js";
import { idOf } from "./merge.js";
import { allWork, isWork, keyOf, kindOf, OWN } from "./work.js";

/** @typedef {import("./merge.js").Progress} Progress */

/** @param {import("./merge.js").Spare} spare The sidebar counts those that start `other:`. */
const spareKey = (spare) => `${OWN}${spare.earlier ? "earlier" : "other"}:${idOf(spare)}`;

/** @returns {Progress} */
export function load() {
  const own = new Store(OWN);
  const spares = own.keys().map((key) => own.get(key));
  return {
    work: Object.fromEntries(allWork()),
    spares: spares.filter((spare) => spare?.name && isWork(spare.name, spare.record)),
    seen: own.get("seen") ?? {},
  };
}

/**
 * @param {Progress} before as `load` has just given it
 * @param {Progress} after which must have every piece of work that `before` has
 * @returns {boolean} false if the browser would not keep it, and then nothing has changed
 */
export function replace(before, after) {
  const staying = new Set(after.spares.map(spareKey));
  // A version is put aside before it is written over.
  /** @type {any[][]} */
  const writes = [
    ...after.spares.map((spare) => [spareKey(spare), spare]),
    ...Object.entries(after.work).map(([name, record]) => [keyOf(name), record]),
    ...before.spares.map(spareKey).flatMap((key) => (staying.has(key) ? [] : [[key, null]])),
    [`${OWN}seen`, after.seen],
  ];
  const store = new Store("");
  const undo = [];
  for (const [key, record] of writes) {
    const was = store.get(key);
    if (JSON.stringify(was) === JSON.stringify(record)) continue;
    if (!store.set(key, record)) {
      for (const [written, old] of undo.reverse()) store.set(written, old);
      return false;
    }
    undo.push([key, was]);
  }
  return true;
}

/** @param {string} name of a scene */
const sceneId = (name) => name.split(" ")[2];

/** @type {(progress: Progress) => Promise<Record<string, string>>} its scenes' tables, by name */
export async function loadTables({ work }) {
  /** @type {Record<string, string>} */
  const tables = {};
  for (const [name, record] of Object.entries(work)) {
    const text = kindOf(name) === "scene" && record.reading && (await keptText(sceneId(name)));
    if (text) tables[name] = text;
  }
  return tables;
}

/** @type {(tables: Record<string, string>) => Promise<boolean>} whether the browser kept all */
export async function keepTables(tables) {
  const writes = Object.entries(tables).map(([name, text]) => keepText(sceneId(name), text));
  return (await Promise.all(writes)).every(Boolean);
}

/** This browser's progress: reading it, and replacing it wholly or not at all. */

import { Store } from "../kit/storage.js";
import { idOf } from "./merge.js";
import { allWork, isWork, keyOf, OWN } from "./work.js";

/** @typedef {import("./merge.js").Progress} Progress */

/** @param {import("./merge.js").Spare} spare The sidebar counts those that start `other:`. */
const spareKey = (spare) => `${OWN}${spare.earlier ? "earlier" : "other"}:${idOf(spare)}`;

/** @returns {Progress} */
export function load() {
  const own = new Store(OWN);
  const spares = own.keys().map((key) => own.get(key));
  return {
    work: Object.fromEntries(allWork(true)),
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
  // A version is put aside before it is written over. A scene's table sorts after the scene, and
  // goes before it, so that an open Playground finds both.
  const names = Object.keys(after.work).sort().reverse();
  /** @type {any[][]} */
  const writes = [
    ...after.spares.map((spare) => [spareKey(spare), spare]),
    ...names.map((name) => [keyOf(name), after.work[name]]),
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

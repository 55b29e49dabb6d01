/** Two browsers' work as one, with nothing of either lost. */

import { crc32 } from "../figures/playground/crc.js";

/**
 * @typedef {object} Spare A version of a piece of work that is not the one in the book.
 * @property {string} name
 * @property {any} record
 * @property {boolean} earlier whether the reader is known to have gone on from it
 *
 * @typedef {object} Progress
 * @property {Record<string, any>} work each piece's record, by name
 * @property {Spare[]} spares
 * @property {Record<string, string[]>} seen by name, the digests of the versions that have been in
 *   a file. They tell which of two came later, where two machines' clocks could not.
 */

/** @param {unknown} value */
export const digest = (value) => crc32(JSON.stringify(value));

/** @param {Spare} spare */
export const idOf = ({ name, record }) => `${digest(record)} ${name}`;

/** @type {(progress: Progress) => Progress} with its present versions noted as seen */
export function stamped({ work, spares, seen }) {
  const now = Object.entries(work).map(([name, record]) => [
    name,
    union(seen[name], [digest(record)]),
  ]);
  return { work, spares, seen: { ...seen, ...Object.fromEntries(now) } };
}

/**
 * Of two versions, the book shows the later if that is known, else the solved one, else `mine`.
 * @param {Progress} mine
 * @param {Progress} theirs
 * @returns {Progress}
 */
export function merged(mine, theirs) {
  const work = { ...theirs.work, ...mine.work };
  /** @type {Spare[]} */
  const displaced = [];
  for (const [name, there] of Object.entries(theirs.work)) {
    const here = work[name];
    if (digest(here) === digest(there)) continue;
    const theyMovedOn = theirs.seen[name]?.includes(digest(here)) ?? false;
    const weMovedOn = mine.seen[name]?.includes(digest(there)) ?? false;
    const earlier = theyMovedOn !== weMovedOn;
    const takeTheirs = earlier ? theyMovedOn : there.solved === true && here.solved !== true;
    if (takeTheirs) work[name] = there;
    displaced.push({ name, record: takeTheirs ? here : there, earlier });
  }

  /** @type {Map<string, Spare>} */
  const spares = new Map();
  for (const spare of [...mine.spares, ...theirs.spares, ...displaced]) {
    const isShown = digest(spare.record) === digest(work[spare.name] ?? null);
    if (!isShown && !spares.has(idOf(spare))) spares.set(idOf(spare), spare);
  }
  const names = union(Object.keys(mine.seen), Object.keys(theirs.seen));
  const seen = names.map((name) => [name, union(mine.seen[name], theirs.seen[name])]);
  return { work, spares: [...spares.values()], seen: Object.fromEntries(seen) };
}

/** @type {(a?: string[], b?: string[]) => string[]} */
const union = (a = [], b = []) => [...new Set([...a, ...b])];

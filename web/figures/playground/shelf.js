/** The scenes in a playground's menu, each with the reader's work on it. */

import { crc32 } from "./crc.js";
import { fromPlain, same } from "./scene.js";

/** @typedef {import("./scene.js").Scene} Scene */
/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} title
 * @property {boolean} opened whether the reader brought it, as a table or a link
 * @property {Scene} home where Reset leads
 * @property {Scene} work the scene as the reader left it
 * @property {string} [text] a table's, with all its columns
 * @property {object} [reading] how `home` was read from that text
 * @property {Record<string, Scene>} [aside] work on other readings, by each one's JSON
 */

/** @type {Record<string, string>} */
const TITLES = { mislabelled: "Mislabelled outliers", unequal: "Unequal classes" };

/**
 * The entries that a figure comes with, and the one that it starts on.
 * @param {import("./scene.js").PlainScene} start
 * @param {Record<string, import("./scene.js").PlainScene>} others by name
 */
export function givenEntries(start, others) {
  /** @type {(id: string, title: string, home: Scene) => Entry} */
  const entry = (id, title, home) => ({ id, title, opened: false, home, work: home });
  const own = entry(`own-${digest(start)}`, "Starting scene", fromPlain(start));
  const named = Object.entries(others).map(([id, plain]) =>
    entry(id, TITLES[id] ?? id[0].toUpperCase() + id.slice(1), fromPlain(plain)),
  );
  const first = named.find(({ home }) => !isEdited({ ...own, work: home })) ?? own;
  first.home = first.work = own.home;
  return { first, entries: first === own ? [own, ...named] : named };
}

/**
 * Work belongs to the scene that it started from, and must not hide another that the same cell
 * draws later. The last digits are left out, since they differ from one Python to the next.
 * @param {import("./scene.js").PlainScene} scene
 */
function digest({ points, labels, outliers, classes, axisNames, features, compare, ridge }) {
  const places = points.flat().map((value) => value.toPrecision(11));
  const parts = [places, labels, outliers, classes, axisNames, features, compare];
  return crc32(JSON.stringify([...parts, Object.entries(ridge).sort()]));
}

/**
 * An entry for a scene that the reader has brought, with a title that none of the `others` has.
 * @type {(home: Scene, title: string, others: Entry[]) => Entry}
 */
export function openedEntry(home, title, others) {
  let unique = title;
  for (let count = 2; others.some((other) => other.title === unique); count++) {
    unique = `${title} (${count})`;
  }
  // Ids sort by age, and two tabs do not pick the same one.
  const id = `${Date.now()}-${Math.random().toString(36).slice(2, 8)}`;
  return { id, title: unique, opened: true, home, work: home };
}

/**
 * What a table's entry becomes when it is read another way. The models stay as they are, and points
 * that the reader has edited wait for the return of the columns that they were edited in.
 * @param {Entry} entry
 * @param {Scene} home
 * @param {object} reading
 */
export function reread(entry, home, reading) {
  const { features, compare, ridge } = entry.work;
  const models = { features, compare, ridge };
  const aside = { ...entry.aside };
  if (!same(entry.work, { ...entry.home, ...models })) {
    aside[JSON.stringify(entry.reading)] = entry.work;
  }
  const work = { ...(aside[JSON.stringify(reading)] ?? home), ...models };
  delete aside[JSON.stringify(reading)];
  return { home, work, reading, aside };
}

/** @param {Entry} entry Choosing another model to compare with is no edit. */
export const isEdited = ({ home, work }) => !same({ ...work, compare: home.compare }, home);

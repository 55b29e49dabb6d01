/** Reading a table's text into a scene, as far as it will go. */

import { DEFAULTS, MAX_CLASSES } from "../figures/playground/scene.js";
import { chooseColumns } from "./columns.js";
import { account, readPoints, sceneData } from "./points.js";
import { Refusal } from "./rows.js";
import { readTable } from "./table.js";

/** @typedef {import("./points.js").Label} Label */
/**
 * @typedef {object} Reading How a table is read. What is left out is guessed.
 * @property {string} [separator]
 * @property {boolean} [hasHeader]
 * @property {import("./cells.js").Mark} [mark]
 * @property {{x: number, y: number, label: number}} [columns]
 * @property {Label[]} [wanted] the classes to draw
 *
 * @typedef {object} Result Each part that was reached, so that the reader can mend a refusal.
 * @property {Reading} reading with its guesses filled in
 * @property {import("./table.js").Table} [table]
 * @property {[Label, number][]} [counts] the rows of each class
 * @property {import("../figures/playground/scene.js").Scene} [scene]
 * @property {string} words what was drawn and left out, or why there is no scene
 */

/** @type {(text: string, told: Reading) => Result} */
export function read(text, told) {
  // Always in this order, since a reading's JSON names the work done on it.
  const { separator, hasHeader, mark, columns, wanted } = told;
  const reading = { separator, hasHeader, mark, columns, wanted };
  /** @type {Result} */
  const result = { reading, words: "" };
  try {
    const table = readTable(text, reading);
    result.table = table;
    reading.separator = table.separator;
    reading.hasHeader = table.hasHeader;
    reading.columns ??= chooseColumns(table);
    const choice = { ...reading.columns, mark };
    const { points, omitted, counts } = readPoints(table, choice);
    result.counts = counts;
    const present = counts.map(([label]) => label);
    const ticked = wanted
      ? present.filter((k) => wanted.includes(k))
      : present.slice(0, MAX_CLASSES);
    reading.wanted = ticked;
    const data = sceneData(table, choice, points, ticked);
    result.scene = { ...DEFAULTS, ...clusterPlace(data), ...data };

    for (const { label, line } of points) {
      if (!ticked.includes(label)) omitted.push({ line, why: "a class that is not ticked" });
    }
    const classes = ticked.length === 1 ? "1 class" : `${ticked.length} classes`;
    const titles = table.above ? " The lines above the table were passed over." : "";
    const drawn = `${data.x.length.toLocaleString("en")} points in ${classes}`;
    result.words = `${drawn}. ${account(omitted)}${titles}`;
  } catch (cause) {
    result.words = cause instanceof Refusal ? cause.message : `It could not be read. ${cause}`;
  }
  return result;
}

/** @param {{x: Float64Array, y: Float64Array}} data where outliers will appear, as in Python */
function clusterPlace({ x, y }) {
  const spreads = [x, y].map((values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
  });
  return { distance: Number((3 * Math.hypot(...spreads) || 1).toPrecision(2)), direction: 0 };
}

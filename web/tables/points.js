/** From a table's chosen columns to labelled points, and the reasons that rows were left out. */

import { MAX_CLASSES, MAX_POINTS, MAX_SIZE } from "../figures/playground/scene.js";
import { isMissing, isNumber, markOf, quote, tally, toNumber, unitOf } from "./cells.js";
import { MOST_LABELS } from "./columns.js";
import { Refusal } from "./rows.js";

/** @typedef {import("./table.js").Table} Table */
/** @typedef {import("./cells.js").Mark} Mark */
/** @typedef {import("../figures/playground/scene.js").Label} Label */
/** @typedef {{x: number, y: number, label: number, mark?: Mark}} Choice columns, by position */
/** @typedef {{x: number, y: number, label: Label, outlier: boolean, line: number}} Point */
/** @typedef {{why: string, line: number, cell?: string}} Omission */

/** @param {Table} table whether Download CSV wrote it */
const isOurs = ({ columns }) => `${columns.slice(2).map(({ name }) => name)}` === "label,outlier";

/**
 * The rows that can be drawn, whatever their class.
 * @param {Table} table
 * @param {Choice} choice
 */
export function readPoints(table, choice) {
  const { columns, rows } = table;
  const axes = [choice.x, choice.y];
  const marks = axes.map((j) => choice.mark ?? decimalMark(table, j));
  const ours = isOurs(table);
  const units = axes.map((j) => tally(columns[j].sample.filter(isNumber).map(unitOf))[0]?.[0]);
  // Among words, "None", "NA" and "-" are labels like any other.
  const { numeric, sample } = columns[choice.label];
  const numbered = numeric && new Set(sample.filter(isNumber)).size > 1;
  /** @type {Point[]} */
  const points = [];
  /** @type {Omission[]} */
  const omitted = [];
  for (const { line, cells } of rows) {
    const [label, texts] = [cells[choice.label] ?? "", axes.map((j) => cells[j] ?? "")];
    const [x, y] = texts.map((text, i) => toNumber(text, marks[i]));
    const bad = [x, y].findIndex((value) => !(Math.abs(value) <= MAX_SIZE));
    const odd = texts.findIndex((text, i) => [x, y][i] !== 0 && !sameUnit(unitOf(text), units[i]));
    if (cells.slice(columns.length).some(Boolean)) {
      omitted.push({ line, why: `more than the table's ${columns.length} cells` });
    } else if (bad >= 0) {
      const [name, cell] = [quote(columns[axes[bad]].name), texts[bad]];
      if (isMissing(cell)) omitted.push({ line, why: `no value for ${name}` });
      else omitted.push({ line, cell, why: `no number that can be drawn for ${name}` });
    } else if (odd >= 0) {
      const why = `another unit for ${quote(columns[axes[odd]].name)}`;
      omitted.push({ line, cell: texts[odd], why });
    } else if (!ours && (numbered ? isMissing(label) : label === "")) {
      omitted.push({ line, why: "no label" });
    } else if (/^(grand |sub)?total:?$/i.test(cells[0])) omitted.push({ line, why: "a total" });
    else {
      const outlier = ours && /^true$/i.test(cells[3]);
      points.push({ x, y, label: toLabel(label, marks[0]), outlier, line });
    }
  }
  if (points.length === 0) throw new Refusal(`No row can be drawn. ${account(omitted)}`);
  const counts = tally(points.map(({ label }) => label));
  if (counts.length > MOST_LABELS) {
    throw new Refusal(
      `${quote(columns[choice.label].name)} has ${counts.length.toLocaleString("en")} different ` +
        "values, too many to be classes. Choose another column for the labels.",
    );
  }
  return { points, omitted, counts };
}

/** @type {(a: string, b: string) => boolean} An amount may lack its currency; 0.5 is not 0.5%. */
const sameUnit = (a, b) => a === b || (![a, b].includes("%") && [a, b].includes(""));

/** @type {(table: Table, j: number) => Mark} by column j's own cells, or else by the others' */
function decimalMark({ columns, rows, separator }, j) {
  const own = rows.map(({ cells }) => cells[j] ?? "");
  const mark = markOf(own) ?? markOf(columns.flatMap((c) => (c.numeric ? c.sample : [])));
  if (mark) return mark;
  // Semicolons go with decimal commas, so beside them even a point may only group thousands.
  const n = own.findIndex(
    (cell) => isNumber(cell) && (separator === ";" ? /[.,]/ : /,/).test(cell),
  );
  if (n < 0) return ".";
  throw new Refusal(
    `${quote(own[n])} in row ${rows[n].line} could be ${toNumber(own[n], ".")} or ` +
      `${toNumber(own[n], ",")}. Choose the decimal mark.`,
  );
}

/** @type {(cell: string, mark: Mark) => Label} so that 1 and 1.0 are one class */
function toLabel(cell, mark) {
  if (/^(true|false)$/i.test(cell)) return cell.toLowerCase() === "true";
  const value = /^0\d/.test(cell) || unitOf(cell) ? Number.NaN : toNumber(cell, mark);
  return Math.abs(value) < 2 ** 53 ? value : cell;
}

/**
 * The data of a scene, with the points of the `wanted` classes.
 * @param {Table} table
 * @param {Choice} choice
 * @param {Point[]} all
 * @param {Label[]} wanted
 */
export function sceneData(table, choice, all, wanted) {
  const points = all.filter(({ label }) => wanted.includes(label));
  if (points.length === 0) throw new Refusal("Tick at least one class.");
  if (points.length > MAX_POINTS) {
    const [found, most] = [points.length, MAX_POINTS].map((n) => n.toLocaleString("en"));
    throw new Refusal(`It has ${found} points, and the plot takes at most ${most}. Take a sample.`);
  }
  let classes = wanted.toSorted(
    (a, b) => Number(typeof a === "string") - Number(typeof b === "string") || (a < b ? -1 : 1),
  );
  // In our own file the classes are numbered from 1, and an empty one keeps its place.
  const numbered = Array.from({ length: MAX_CLASSES }, (_, k) => k + 1);
  if (isOurs(table) && classes.every((value) => numbered.some((k) => k === value))) {
    classes = numbered.slice(0, Math.max(2, Number(classes.at(-1))));
  }
  const labels = points.map(({ label }) => classes.indexOf(label));
  // The figure would call the classes 0 and 1 "class 1" and "class 2".
  if (classes.every((value, k) => value === k)) classes = classes.map(String);
  if (classes.length === 1) classes.push(`not ${classes[0]}`);
  return {
    x: Float64Array.from(points, ({ x }) => x),
    y: Float64Array.from(points, ({ y }) => y),
    labels,
    outliers: points.map(({ outlier }) => outlier),
    classes,
    axisNames: [choice.x, choice.y].map((j) => table.columns[j].name),
  };
}

/** @param {Omission[]} omitted */
export function account(omitted) {
  if (omitted.length === 0) return "No row was left out.";
  const reasons = tally(omitted.map(({ why }) => why)).map(([why, count]) => {
    const { line, cell } = omitted.find((row) => row.why === why) ?? omitted[0];
    const place = `${count > 1 ? "first in " : ""}row ${line}${cell ? `: ${quote(cell)}` : ""}`;
    return `${count.toLocaleString("en")} with ${why} (${place})`;
  });
  const rows =
    omitted.length === 1 ? "1 row was" : `${omitted.length.toLocaleString("en")} rows were`;
  return `${rows} left out: ${reasons.join("; ")}.`;
}

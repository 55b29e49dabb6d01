/** A first guess at which of a table's columns to draw. The reader's menus overrule it. */

import { isMissing, quote } from "./cells.js";
import { Refusal } from "./rows.js";

/** @typedef {import("./table.js").Table} Table */
/** @typedef {import("./table.js").Column} Column */

export const MOST_LABELS = 50;
const LABEL =
  /\b(labels?|class(es)?|target|species|category|group|kind|type|diagnosis|outcome)\b|^y$/;
const ID =
  /\b(id|idx|unnamed)\b|^(index|#|n[or]\.?)$|^(row|serial|sample|subject|record)[. ]*(names?|id|number|n[or]\.?)?$/;

/**
 * The likeliest label column, and the first two other columns of measurements.
 * @param {Table} table
 */
export function chooseColumns(table) {
  const { columns } = table;
  const numbers = columns.filter((column) => column.numeric);
  const labels = columns.filter((column) => numbers.length - Number(column.numeric) >= 2);
  if (labels.length === 0) throw new Refusal(whatIsLacking(columns, numbers));
  const label = labels.reduce((best, next) => (promise(next) >= promise(best) ? next : best));
  const [x, y] = numbers
    .filter((column) => column !== label)
    .map((column) => ({ j: columns.indexOf(column), doubt: doubt(table, column) }))
    .sort((a, b) => a.doubt - b.doubt)
    .slice(0, 2)
    .map(({ j }) => j)
    .sort((a, b) => a - b);
  return { x, y, label: columns.indexOf(label) };
}

/** @type {(columns: Column[], numbers: Column[]) => string} */
function whatIsLacking(columns, numbers) {
  const need = "The plot needs two columns of numbers and one of labels";
  if (columns.length < 3)
    return `${need}, but it has ${columns.length} in all. Is the separator right?`;
  const text = columns.find(({ numeric, sample }) => !numeric && /\d/.test(sample[0] ?? ""));
  const example = text ? ` In ${text.name}, ${quote(text.sample[0])} is not a plain number.` : "";
  return `${need}, but ${numbers.length} of its ${columns.length} columns hold numbers.${example}`;
}

/** @param {string} name such as "PassengerId" or "blood_type", as words in lower case */
const words = (name) => name.replace(/(?<=[a-z])(?=[A-Z])|_/g, " ").toLowerCase();

/** @param {Column} column how much it looks like the labels; each sign outweighs all later ones */
function promise({ name, numeric, sample }) {
  const kinds = new Set(sample).size;
  const whole =
    !numeric || sample.every((cell) => isMissing(cell) || /^\D?\d+([.,]0*)?$/.test(cell));
  const repeats =
    whole && kinds >= 2 && kinds <= Math.min(Math.max(5, sample.length / 2), MOST_LABELS);
  const signs = [
    /^(labels?|class|target)$/i.test(name) && kinds > 0 && kinds <= MOST_LABELS,
    repeats,
    LABEL.test(words(name)) && (!numeric || kinds <= 12),
    !numeric && kinds > 0,
    kinds <= 5,
    !ID.test(words(name)),
  ];
  return signs.reduce((score, sign) => 2 * score + Number(sign), 0);
}

/**
 * 0 for a column of measurements, 1 if it counts the rows, 2 if its name says that it is an id.
 * @type {(table: Table, column: Column) => number}
 */
function doubt({ columns, rows }, column) {
  const { name, sample } = column;
  if (!sample.every((cell) => /^\d+$/.test(cell) || isMissing(cell))) return 0;
  if (ID.test(words(name))) return 2;
  const j = columns.indexOf(column);
  const values = rows.map(({ cells }) => Number(cells[j])).filter(Number.isFinite);
  const unnamed = j === 0 && name === "column 1";
  if (unnamed && new Set(values).size === values.length && values.length > 10) return 1;
  const [start] = values;
  const rises = values.filter((value, n) => value === values[n - 1] + 1).length;
  return start <= 1 && rises === values.length - 1 ? 1 : 0;
}

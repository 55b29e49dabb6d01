/** From rows of cells to named columns: which row is the header, and what stands above it. */

import { isMissing, isNumber, isText, spaced, tally } from "./cells.js";
import { Refusal, readRows, widthOf } from "./rows.js";

/**
 * @typedef {import("./rows.js").Row} Row
 * @typedef {{name: string, numeric: boolean, sample: string[]}} Column
 * @typedef {object} Table
 * @property {Column[]} columns
 * @property {Row[]} rows those below the header
 * @property {string} separator
 * @property {boolean} hasHeader
 * @property {number} above how many lines of titles were passed over
 */

const MOST_COLUMNS = 1000;
const SAMPLED_CELLS = 50_000;

/**
 * @param {string} text
 * @param {{separator?: string, hasHeader?: boolean}} told what the reader has corrected
 * @returns {Table}
 */
export function readTable(text, told = {}) {
  const { rows, separator } = readRows(text, told.separator);
  const width = widthOf(rows.map(({ cells }) => cells));
  if (width > MOST_COLUMNS) {
    throw new Refusal(`It has over ${MOST_COLUMNS.toLocaleString("en")} columns. Keep a few.`);
  }
  const { above, named } = topOf(rows, width);
  const hasHeader = told.hasHeader ?? named;
  let body = rows.slice(above + Number(hasHeader));
  if (body.length === 0) throw new Refusal("It has only one row.");
  let names = hasHeader ? rows[above].cells.map((name) => name.replace(/^# */, "") || name) : [];
  if (names[0] === "#" && names.length === width + 1) names = names.slice(1); // as numpy writes it
  const lacksOne = names.length === width - 1 && body.every(({ cells }) => cells.at(-1));
  if (lacksOne && hasRowNames(body)) names = ["", ...names];
  else if (hasHeader && separator === " ") body = body.map((row) => rejoined(row, names.length));
  else if (lacksOne) names = [...names, ""];
  const columns = Array.from({ length: names.length || width }, (_, j) => {
    const cells = sample(body, j, width);
    return { name: names[j] || `column ${j + 1}`, numeric: holdsNumbers(cells), sample: cells };
  });
  return { columns, rows: body, separator, hasHeader, above };
}

/** @param {Row[]} body Returns whether it starts as R's do, which leaves that column unnamed. */
function hasRowNames(body) {
  const firsts = body.map(({ cells }) => cells[0]);
  const isMeasure = firsts.every(isNumber) && !firsts.every((cell) => /^\d+$/.test(cell));
  return !isMeasure && new Set(firsts).size === firsts.length;
}

/**
 * Where spaces part the columns, they also part a last label such as `New York`.
 * @type {(row: Row, width: number) => Row}
 */
function rejoined(row, width) {
  const words = row.cells.slice(width - 1);
  if (words.length < 2 || !isText(words[0])) return row;
  return { ...row, cells: [...row.cells.slice(0, width - 1), words.join(" ")] };
}

/**
 * How many rows stand above the table, and whether its first row holds names.
 * @type {(rows: Row[], width: number) => {above: number, named: boolean}}
 */
function topOf(rows, width) {
  const places = Array.from({ length: width }, (_, j) => j);
  const wide = rows.filter(({ cells }) => cells.length >= width);
  const numeric = places.filter((j) => holdsNumbers(sample(wide, j, width)));
  /** @type {(row: Row, is: (cell: string) => boolean) => number} */
  const count = ({ cells }, is) => numeric.filter((j) => is(cells[j] ?? "")).length;
  const first = rows.findIndex((row) => count(row, isNumber) > count(row, isText) + 1);
  if (first < 0) return { above: 0, named: rows[0].cells.filter(Boolean).length > 1 };

  // Above the numbers may stand titles, the header and a row of units. The header is the fullest
  // row that is no wider than the table, and of two such the later.
  /** @param {Row} row */
  const filled = ({ cells }) =>
    cells.filter((cell) => !isMissing(cell) && !/^[([]/.test(cell)).length;
  /** @param {Row} row whether it has the label of a row below, and so is a point with a bad cell */
  const isLabelled = ({ cells }) =>
    places.some((j) => {
      const isWord = !numeric.includes(j) && isText(cells[j] ?? "");
      return isWord && rows.slice(first).some((row) => row.cells[j] === cells[j]);
    });
  const [header] = rows
    .slice(0, first)
    .filter((row) => row.cells.length <= width + 1 && count(row, isText) > 0)
    .filter((row) => filled(row) >= Math.max(2, width / 2))
    .filter((row) => count(row, isNumber) === 0 || !isLabelled(row))
    .map((row) => ({ row, doubt: Math.abs(width - filled(row)) + count(row, isNumber) }))
    .reverse()
    .sort((a, b) => a.doubt - b.doubt);
  if (header) return { above: rows.indexOf(header.row), named: true };
  return { above: first, named: isHeaderOfNumbers(rows.slice(first), width) };
}

/**
 * Names may be years, wavelengths or pandas' 0, 1, 2. The column of labels gives them away: every
 * label comes again, and its name does not.
 * @type {(rows: Row[], width: number) => boolean}
 */
function isHeaderOfNumbers([{ cells }, ...rest], width) {
  const numbers = cells.filter(isNumber).map(Number);
  const countsUp = cells.every((cell, j) => Number(cell) === numbers[0] + j);
  const rises = numbers.every((value, j) => j === 0 || value > numbers[j - 1]);
  if (!rises && !numbers.every(Number.isInteger)) return false;
  return cells.some((cell, j) => {
    const kinds = tally(sample(rest, j, width));
    const isLabels = kinds.length >= 2 && kinds.every(([, times]) => times >= 2);
    const isNew = cell !== "" && rest.every((row) => row.cells[j] !== cell);
    return isLabels && isNew && (isText(cell) || countsUp);
  });
}

/** @type {(rows: Row[], j: number, width: number) => string[]} column j's cells, less blanks */
function sample(rows, j, width) {
  return spaced(rows, SAMPLED_CELLS / width)
    .map(({ cells }) => cells[j] ?? "")
    .filter(Boolean);
}

/** @param {string[]} cells */
function holdsNumbers(cells) {
  const numbers = cells.filter(isNumber).length;
  return numbers > 0 && numbers >= cells.filter(isText).length;
}

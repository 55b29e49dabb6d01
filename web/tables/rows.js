/** From a file's bytes to rows of cells. */

import chardet from "chardet";
import { parse } from "papaparse";
import { isNumber, spaced, tally, tidy } from "./cells.js";

/** @typedef {{line: number, cells: string[]}} Row */

/** By name. Of two that suit a table equally well, the first is taken. */
export const SEPARATORS = { tab: "\t", semicolon: ";", comma: ",", bar: "|", spaces: " " };
export const MOST_BYTES = 5e6;
const MOST_ROWS = 100_000;
const MOST_TITLES = 30;

/** What is wrong with a table, in words for the reader. */
export class Refusal extends Error {}

/** @param {Uint8Array} bytes */
export function decode(bytes) {
  const readings = chardet.analyse(bytes);
  // It gives valid UTF-8 a confidence of 80 or more, and may still rank a code page higher.
  const valid = readings.find(({ name, confidence }) => name === "UTF-8" && confidence >= 80);
  return new TextDecoder((valid ?? readings[0])?.name).decode(bytes);
}

/**
 * The rows that are not empty.
 * @param {string} given
 * @param {string} [told] the separator, if the reader has chosen it
 * @returns {{rows: Row[], separator: string}}
 */
export function readRows(given, told) {
  if (given.includes("\0")) {
    throw new Refusal("It is not plain text. In a spreadsheet, save it as CSV, or copy its cells.");
  }
  const lines = given.split(/\r\n?|\n/);
  if (lines.length > MOST_ROWS + 1) {
    throw new Refusal(`It has over ${MOST_ROWS.toLocaleString("en")} rows. Take a sample.`);
  }
  const separator = told ?? likeliestSeparator(lines);
  const { data, errors } = split(mendTitles(lines, separator).join("\n"), separator);
  const broken = errors.find((error) => error.type === "Quotes");
  if (broken) throw new Refusal(`A quotation mark in row ${(broken.row ?? 0) + 1} has no partner.`);
  const rows = data
    .map((cells, n) => ({ line: n + 1, cells: cells.map(tidy) }))
    .filter(({ cells }) => cells.some(Boolean));
  if (rows.length === 0) throw new Refusal("It is empty.");
  return { rows, separator };
}

/** @param {string[]} cells Returns whether they hold the two numbers that a point needs. */
const couldBePoint = (cells) => cells.filter(isNumber).length >= 2;

/** @param {string[][]} rows Returns how many cells the table's own rows have, titles aside. */
export function widthOf(rows) {
  const some = spaced(rows, 200);
  const points = some.filter(couldBePoint);
  const widths = tally((points.length ? points : some).map((cells) => cells.length));
  return widths.find(([width]) => width > 1)?.[0] ?? 1;
}

/** @type {(text: string, delimiter: string) => ReturnType<typeof parse>} */
function split(text, delimiter) {
  // Columns that are lined up with spaces have any number of them in between.
  const even = delimiter === " " ? text.replace(/[ \t]+/g, " ").replace(/^ | $/gm, "") : text;
  return parse(even, { delimiter, newline: "\n" });
}

/** @type {(line: string, separator: string) => string[]} */
const cellsOf = (line, separator) => split(line, separator).data[0]?.map(tidy) ?? [];

/** @param {string[]} lines Returns the separator that makes the most numbers, in rows alike. */
function likeliestSeparator(lines) {
  const some = spaced(lines.filter(Boolean), 60).map((line) => line.slice(0, 20_000));
  const scores = Object.values(SEPARATORS).map((separator) => {
    const rows = some.map((line) => cellsOf(line, separator));
    const width = widthOf(rows);
    const alike = rows.filter((cells) => cells.length === width && width > 1);
    const numbers = alike.filter(couldBePoint).flat().filter(isNumber).length;
    // Words and dates have spaces and numbers in them, so spaces must do clearly better.
    return { separator, score: (numbers + alike.length / 4) / (separator === " " ? 1.4 : 1) };
  });
  const best = scores.reduce((best, next) => (next.score > best.score ? next : best));
  return best.score ? best.separator : ",";
}

/**
 * A title such as `"Trial 3" results` obeys no rules, and its quotes would swallow the table.
 * @type {(lines: string[], separator: string) => string[]}
 */
function mendTitles(lines, separator) {
  const top = lines.slice(0, MOST_TITLES);
  const first = top.findIndex((line) => couldBePoint(cellsOf(line, separator)));
  const titles = top.slice(0, Math.max(first, 0));
  if (split(titles.join("\n"), separator).errors.length === 0) return lines;
  const mended = titles.map((line) =>
    split(line, separator).errors.length ? line.replaceAll('"', "") : line,
  );
  return [...mended, ...lines.slice(titles.length)];
}

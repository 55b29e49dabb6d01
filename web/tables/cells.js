/** What the text of one cell means. */

/** @typedef {"." | ","} Mark the decimal mark */

/** What stands for a gap among numbers. Among words, any of these may be a label. */
const MISSING = /^(|na|n\/a|nan|null|none|<na>|#n\/a|\?|\.|[-–—]+)$/i;
/** A currency before the number and any minus sign, or a currency or percent sign after it. */
const UNIT = /(?<=^[-+−]?)[A-Z]{0,2}\p{Sc}\s?|\s?[\p{Sc}%]$/u;

/** @type {(point: string, group: string, decimals: string) => RegExp} */
const pattern = (point, group, decimals) => {
  const whole = `(\\d+|[1-9]\\d{0,2}([${group}\\s'’]\\d{3})+)`;
  return new RegExp(`^[-+−]?(${whole}([${point}]${decimals})?|[${point}]\\d+)(e[-+−]?\\d+)?$`, "i");
};
// numpy writes "1." for a number, but "1," is a number and a separator.
const NUMBER = { ".": pattern(".", ",", "\\d*"), ",": pattern(",", ".", "\\d+") };

/**
 * A cell less its unit. Accountants write a negative amount in brackets.
 * @param {string} cell
 */
function bare(cell) {
  if (!/[\p{Sc}%]/u.test(cell)) return cell;
  return cell
    .replace(/^\((.*)\)$/, "-$1")
    .replace(/^(\p{Sc})\s*\((.*)\)$/u, "-$1$2")
    .replace(UNIT, "");
}

/** @param {string} cell Returns its currency or percent sign, or "". */
export const unitOf = (cell) => /[A-Z]{0,2}\p{Sc}|%/u.exec(cell)?.[0] ?? "";

/** @param {string} cell */
export const isMissing = (cell) => MISSING.test(cell);

/** @param {string} cell with either decimal mark */
export const isNumber = (cell) => NUMBER["."].test(bare(cell)) || NUMBER[","].test(bare(cell));

/** @param {string} cell */
export const isText = (cell) => !isMissing(cell) && !isNumber(cell);

/** @type {(cell: string, mark: Mark) => number} NaN if it is no number with that mark */
export function toNumber(cell, mark) {
  const number = bare(cell);
  if (!NUMBER[mark].test(number)) return Number.NaN;
  const ungrouped = number.replace(mark === "." ? /[,\s'’]/g : /[.\s'’]/g, "");
  return Number(ungrouped.replace(",", ".").replaceAll("−", "-"));
}

/**
 * The decimal mark that most of these cells need, or null if none needs either.
 * @param {string[]} cells
 * @returns {Mark | null}
 */
export function markOf(cells) {
  let [points, commas] = [0, 0];
  for (const cell of cells) {
    const [point, comma] = [NUMBER["."].test(bare(cell)), NUMBER[","].test(bare(cell))];
    if (point && !comma) points++;
    if (comma && !point) commas++;
  }
  if (points + commas > 0) return commas > points ? "," : ".";
  // Those who put one of these just before the number write a decimal point.
  return cells.some((cell) => /^\W?[$£¥₹]\d/.test(cell)) ? "." : null;
}

/**
 * A cell without its padding, or the apostrophe that keeps a spreadsheet from running it.
 * @param {string} cell
 */
export function tidy(cell) {
  if (/^[\w.+-]*$/.test(cell)) return cell; // as nearly all are
  // Quotes that come after padding are not seen as quotes when the row is split.
  const unpadded = cell.replace(/^\s+"(.*)"\s*$/s, "$1").trim();
  return unpadded.replace(/(^|[;\t\n])'(?=[\s"]*[=+\-@])/g, "$1").normalize();
}

/** @param {string} text shortened, for a message */
export const quote = (text) => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

/**
 * Each value and how often it comes, commonest first.
 * @template T
 * @param {T[]} values
 */
export function tally(values) {
  /** @type {Map<T, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/**
 * At most `most` of the items, evenly spaced from the first.
 * @template T
 * @param {T[]} items
 * @param {number} most
 */
export function spaced(items, most) {
  const count = Math.min(items.length, Math.ceil(most));
  return Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);
}

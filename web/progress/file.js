/** The file that carries a reader's progress. docs/formats.md gives its format. */

import { digest } from "./merge.js";
import { isWork, keyOf } from "./work.js";

/** @typedef {import("./merge.js").Progress} Progress */
/** @typedef {Progress & {tables: Record<string, string>}} Contents with its scenes' tables */

const FORMAT = "lsq-progress";
const VERSION = 1;
/** Room for dozens of the largest tables, and within the longest string that a browser allows. */
const MOST_BYTES = 400e6;

/** @param {Contents} progress */
export function toText(progress) {
  const head = { format: FORMAT, version: VERSION, saved: new Date().toISOString() };
  return JSON.stringify({ ...head, checksum: digest(progress), progress });
}

/**
 * @param {File} file
 * @returns {Promise<Contents | string>} its contents, or what is wrong with it
 */
export async function fromFile(file) {
  if (file.size > MOST_BYTES) return "is far too large to be a file of progress";
  const text = await file.text();
  const damaged = "has been cut or altered since it was saved";
  const other = "is not a file that “Save my work” wrote";
  let found;
  try {
    found = JSON.parse(text);
  } catch {
    return text.includes(FORMAT) ? damaged : other;
  }
  if (found?.format !== FORMAT) return other;
  if (found.version !== VERSION) return "comes from a newer edition of the book than this one";
  const { checksum, progress = null } = found;
  return checksum === digest(progress) && isSound(progress) ? progress : damaged;
}

/** @param {any} progress */
function isSound(progress) {
  const { work, spares, seen, tables } = progress ?? {};
  if (!work || !seen || !tables || !Array.isArray(spares)) return false;
  const isTable = (/** @type {string} */ name) =>
    work[name]?.reading && typeof tables[name] === "string";
  if (!Object.keys(tables).every(isTable)) return false;
  const pieces = [...Object.entries(work), ...spares.map((spare) => [spare?.name, spare?.record])];
  return (
    pieces.every(
      ([name, record]) => typeof name === "string" && keyOf(name) && isWork(name, record),
    ) && Object.values(seen).every(Array.isArray)
  );
}

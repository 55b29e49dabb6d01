/**
 * What each cell of a hand-out is for. coursework/handout/notebooks.py writes these forms.
 *
 * Some editors drop metadata, and others copy it to a new cell. So, like the grader, this goes by
 * a cell's text wherever it can. A cell that has lost its form is shown as ordinary code.
 */

import { joined } from "./notebook.js";

/**
 * @typedef {import("./notebook.js").Notebook} Notebook
 * @typedef {import("./notebook.js").NotebookCell} NotebookCell
 * @typedef {"text" | "setup" | "number" | "given" | "code" | "check" | "statement" | "derivation"
 *   | "answer" | "summary" | "scratch" | "note" | "raw"} Role
 */

export const PLACEHOLDER = "_Type your answer here, replacing this text._";
const FORMAT = 2;
const STAMP = /^# Assignment (([\w-]+), version \d+, seed .*)/;
const QUESTION = /^## Question (\d+): (.*?) \([^()]*points?\)\s*$/m;
const CLOSING = /^## Handing in\s*$/m;
const NUMBER = /^checks\.student_number\(\s*(?:"([^"\\\n]*)"|'([^'\\\n]*)'|([1-9]\d*))?\s*\)$/;
const CHECK = /^checks\.check\(["'](q\d+)["'], globals\(\)\)$/;
const STATEMENT = /^checks\.statement\([^()]*\)$/;
const SUMMARY = "checks.summary(globals())";
const DERIVATION =
  /^check_steps\(\s*r("""|''')\n?((?:(?!\1).)*?)\n?\1\s*,\s*given\s*=\s*checks\.premises\(["'](q\d+)["']\)[\s,]*\)$/s;

/**
 * Which hand-out this is. Throws if it is not one that the page can work on.
 * @param {Notebook} notebook
 */
export function identify({ cells, metadata }) {
  if (metadata?.otter && !metadata.lsq) {
    throw new Error("It is an older kind of hand-out, for JupyterLab. See the README beside it.");
  }
  if (metadata?.lsq?.format > FORMAT) {
    throw new Error("It was made by a later edition of the book. Open it there, or in JupyterLab.");
  }
  const sources = cells.map((cell) => joined(cell.source).trim());
  const found = sources.map((source) => STAMP.exec(source)).find(Boolean);
  if (!found) {
    throw new Error("It is not one of this book's assignments, or has lost its set-up cell.");
  }
  const [, stamp, name] = found;
  return { stamp, name, title: /^# (Assignment\b.*)/.exec(sources[0])?.[1] ?? name };
}

/**
 * @param {Notebook} notebook
 * @returns {Role[]}
 */
export function roles(notebook) {
  const hasNumber = notebook.cells.some((cell) => NUMBER.test(joined(cell.source).trim()));
  const variants = hasNumber ? notebook.metadata?.lsq?.variants : undefined;
  return notebook.cells.map((cell) => {
    if (cell.cell_type === "markdown") return roleOfProse(cell);
    return cell.cell_type === "code" ? roleOfCode(cell, variants) : "raw";
  });
}

/** @param {NotebookCell} cell */
function roleOfProse({ source, metadata }) {
  if (metadata?.lsq_answer || joined(source).trim() === PLACEHOLDER) return "answer";
  return metadata?.lsq?.kind === "text" || heading(joined(source)) ? "text" : "note";
}

/**
 * @param {NotebookCell} cell
 * @param {unknown} variants how many the hand-out has
 * @returns {Role}
 */
function roleOfCode(cell, variants) {
  const source = joined(cell.source).trim();
  const { kind, given, texts } = cell.metadata?.lsq ?? {};
  /** @param {unknown} list */
  const coversVariants = (list) =>
    Array.isArray(list) && list.length > 0 && list.length === variants;
  if (STAMP.test(source)) return "setup";
  if (NUMBER.test(source)) return "number";
  if (CHECK.test(source)) return "check";
  if (source === SUMMARY) return "summary";
  if (STATEMENT.test(source)) return coversVariants(texts) ? "statement" : "given";
  if (DERIVATION.test(source)) return coversVariants(given) ? "derivation" : "code";
  if (kind === "code" || kind === "derivation") return "code";
  return kind === "given" ? "given" : "scratch";
}

/**
 * The section that a cell of prose starts, if it starts one. The closing section has no number.
 * @param {string} source
 */
export function heading(source) {
  const question = QUESTION.exec(source);
  if (question) return { number: Number(question[1]), title: question[2] };
  return CLOSING.test(source) ? { number: 0, title: "Handing in" } : null;
}

/** @param {string} source of a number cell */
export function numberIn(source) {
  const [, double, single, bare] = NUMBER.exec(source.trim()) ?? [];
  return double ?? single ?? bare ?? "";
}

/** @param {string} number */
export function numberCell(number) {
  return `checks.student_number("${number.replace(/["\\\n]/g, "").trim()}")`;
}

/**
 * @param {string} number
 * @param {number} variants
 * @returns {number | null} null while it has no digit
 */
export function variantOf(number, variants) {
  const digits = number.replace(/[^0-9]/g, "");
  return digits && variants ? Number(BigInt(digits) % BigInt(variants)) : null;
}

/** @param {string} source of a check cell */
export function checkedBy(source) {
  return CHECK.exec(source.trim())?.[1] ?? "";
}

/** @param {string} source of a derivation cell */
export function derivationIn(source) {
  const [, , text = "", question = ""] = DERIVATION.exec(source.trim()) ?? [];
  return { text, question };
}

/** @param {{text: string, question: string}} derivation */
export function derivationCell({ text, question }) {
  const quotable = text.replaceAll('"""', "'''");
  return `check_steps(r"""\n${quotable}\n""", given=checks.premises("${question}"))`;
}

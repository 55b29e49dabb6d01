/** Give a chapter's cells their buttons, and keep the reader's work on them. */

import { html, setText } from "../kit/dom.js";
import { ROOT } from "./assets.js";
import { Cell } from "./cell.js";
import { download } from "./notebook.js";
import { EDITED_ABOVE, markStale } from "./stale.js";
import * as storage from "./storage.js";

/**
 * What tools/extension/cells.py writes into the page; see Entry in tools/cells.py.
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} book
 * @property {string} code
 * @property {boolean} solution
 * @property {string} exercise
 * @property {string} check
 * @property {{text: string, task: Record<string, string>, report: any} | null} pad
 * @property {boolean} shown
 * @property {string} lacks
 * @property {object | null} seen
 */

/** @type {{page: string, entries: Entry[], renamed: Parameters<typeof storage.follow>[0]}} */
const { page, entries, renamed } = JSON.parse(
  document.getElementById("lsq-cells")?.textContent ?? "",
);
const elements = entries.map((_, i) => document.querySelector(`[data-lsq-index="${i}"]`));
/** @type {(Cell | undefined)[]} */
const cells = [];
const summary = html("span", { role: "status" });
const offer = html("button", { type: "button" }, "Download this chapter with my work");
const line = html("p", { class: "lsq-cell-note lsq-work" }, summary, " ", offer);
const orphans = html("details", { class: "lsq-orphans tex2jax_ignore" });

/** @param {number} index */
function furnish(index) {
  const { book, exercise, check, seen, shown, lacks } = entries[index];
  const element = elements[index];
  if (!(element instanceof HTMLElement) || !shown) return undefined;
  if (lacks) {
    const href = new URL("chapters/download.html", ROOT).href;
    const link = html("a", { href }, "runs in the notebook");
    const note = html("span", {}, `Needs ${lacks}, so it `, link, ".");
    element.querySelector(".cell_input")?.append(html("p", { class: "lsq-cell-bar" }, note));
    return undefined;
  }
  return new Cell(element, {
    book,
    check,
    seen,
    label: exercise ? `Your answer to ${exercise}` : nameOf(index),
    above: () => indicesAbove(index).map(codeOf),
    changed: () => save(index),
    goTo: (place) => goTo(indicesAbove(index)[place]),
    warning: storage.warning,
  });
}

/** @param {number} index */
function nameOf(index) {
  return entries[index].exercise || `Code cell ${index + 1}`;
}

/**
 * Jupyter does not run the solutions, so only other solutions build on them.
 * @param {number} index
 */
function indicesAbove(index) {
  const all = [...Array(index).keys()];
  return entries[index].solution ? all : all.filter((i) => !entries[i].solution);
}

/** @param {number} index */
function isEdited(index) {
  const cell = cells[index];
  return cell instanceof Cell && cell.text !== cell.book;
}

/**
 * @param {number} index
 * @returns {import("./python.js").Code}
 */
function codeOf(index) {
  const { code, seen } = entries[index];
  const cell = cells[index];
  if (!(cell instanceof Cell)) return { text: code, seen };
  return { text: cell.text, seen: isEdited(index) ? null : seen, figure: cell.figure };
}

/** @param {number} index */
function goTo(index) {
  for (const fold of document.querySelectorAll("details")) {
    if (fold.contains(elements[index]) || elements[index]?.contains(fold)) fold.open = true;
  }
  elements[index]?.scrollIntoView({ block: "center" });
  cells[index]?.edit();
}

/** @param {number} index */
function save(index) {
  const cell = cells[index];
  if (!cell) return;
  const { work } = cell;
  const touched = work.text !== cell.book || work.solved || work.right;
  storage.store.set(entries[index].id, touched ? { page, exercise: nameOf(index), ...work } : null);
  refresh();
}

/** @param {string} [only] a cell's id; by default, all */
function restore(only) {
  storage.follow(renamed);
  for (const [index, cell] of cells.entries()) {
    const { id } = entries[index];
    if (!cell || (only && id !== only)) continue;
    cell.restore(storage.read(id) ?? { text: cell.book, solved: false });
  }
  refresh();
}

/** Saved work that has no place in this page any more. */
function strays() {
  const known = new Set(entries.filter((_, i) => cells[i]).map(({ id }) => id));
  const lost = storage.store.keys().filter((id) => !known.has(id));
  return lost.map(storage.read).flatMap((work) => (work?.page === page ? [work.text] : []));
}

function refresh() {
  for (const [index, element] of elements.entries()) {
    const cell = cells[index];
    if (cell) cell.refresh();
    else if (element) markStale(element, indicesAbove(index).some(isEdited) ? EDITED_ABOVE : "");
  }
  const lost = strays();
  orphans.hidden = lost.length === 0;
  orphans.replaceChildren(
    html("summary", {}, "The book has changed some cells that you edited. Your text is here."),
    ...lost.map((text) => html("pre", {}, text)),
  );
  setText(summary, storage.warning());
}

function work() {
  const code = entries.map(({ book, solution }, index) => {
    return { book, solution, text: cells[index]?.text ?? book };
  });
  const said = [...document.querySelectorAll(".lsq-exercise [data-lsq-answer]")].map((answer) => ({
    exercise:
      answer.closest(".lsq-exercise")?.querySelector("h3")?.textContent?.split(":")[0] ?? "",
    text: answer.getAttribute("data-lsq-answer") ?? "",
  }));
  return { code, said: said.filter(({ text }) => text), strays: strays() };
}

/** @param {boolean} printing */
function print(printing) {
  for (const cell of cells) if (cell instanceof Cell) cell.print(printing);
}

for (const index of entries.keys()) cells.push(furnish(index));
offer.onclick = () => download(page, work()).catch((error) => setText(summary, error.message));
const heading = document.querySelector("#exercises > h2");
if (heading) heading.after(line, orphans);
else document.querySelector("article > section")?.append(line, orphans);

restore();
storage.store.watch(restore);
matchMedia("print").addEventListener("change", ({ matches }) => print(matches));
addEventListener("beforeprint", () => print(true));
addEventListener("afterprint", () => print(false));

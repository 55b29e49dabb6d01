/** Give a chapter's cells their buttons, and keep the reader's work on them. */

import { html, setText } from "../kit/dom.js";
import { ROOT } from "./assets.js";
import { Cell } from "./cell.js";
import { Derivation, openLink } from "./derivation.js";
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
 * @property {import("./derivation.js").Call | null} pad
 * @property {boolean} shown
 * @property {string} lacks
 * @property {object | null} seen
 */

/** @type {{page: string, entries: Entry[], renamed: Parameters<typeof storage.follow>[0]}} */
const { page, entries, renamed } = JSON.parse(
  document.getElementById("lsq-cells")?.textContent ?? "",
);
const elements = entries.map((_, i) => document.querySelector(`[data-lsq-index="${i}"]`));
/** @type {(Cell | Derivation | undefined)[]} */
const cells = [];
const heading = document.querySelector("#exercises > h2");
const summary = html("span", { role: "status" });
const offer = html("button", { type: "button" }, "Download this chapter with my work");
const line = html("p", { class: "lsq-cell-note lsq-work" }, summary, " ", offer);
const orphans = html("details", { class: "lsq-orphans tex2jax_ignore" });

/** @param {number} index */
function furnish(index) {
  const { id, book, exercise, check, pad, seen, shown, lacks } = entries[index];
  const element = elements[index];
  if (!(element instanceof HTMLElement) || !shown) return undefined;
  if (lacks) {
    const href = new URL("chapters/download.html", ROOT).href;
    const link = html("a", { href }, "runs in the notebook");
    const note = html("span", {}, `Needs ${lacks}, so it `, link, ".");
    element.querySelector(".cell_input")?.append(html("p", { class: "lsq-cell-bar" }, note));
    return undefined;
  }
  const common = {
    book,
    label: exercise ? `Your answer to ${exercise}` : nameOf(index),
    changed: () => save(index),
    warning: storage.warning,
  };
  if (pad) {
    // A solution's goal has just been shown, by its exercise.
    const help = { solution: solutionTo(index), hideGoal: entries[index].solution };
    return new Derivation(element, { ...common, ...help, call: pad, saved: storage.read(id) });
  }
  return new Cell(element, {
    ...common,
    check,
    seen,
    above: () => indicesAbove(index).map(codeOf),
    goTo: (place) => goTo(indicesAbove(index)[place]),
  });
}

/** @param {number} index */
function nameOf(index) {
  const { exercise, pad } = entries[index];
  const number = entries.slice(0, index + 1).filter((each) => !each.pad === !pad).length;
  return exercise || `${pad ? "Derivation" : "Code cell"} ${number}`;
}

/** @param {number} index a pad's */
function solutionTo(index) {
  const { solution, pad } = entries[index];
  if (solution || !pad?.task.goal) return undefined;
  const later = entries.slice(index + 1);
  return later.find((each) => each.solution && each.pad?.task.goal === pad.task.goal)?.pad?.text;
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
  const cell = cells[index];
  if (cell instanceof Cell) cell.edit();
}

/** @param {number} index */
function save(index) {
  const { id, exercise } = entries[index];
  const record = cells[index]?.record;
  // Only an exercise counts as done.
  const solved = Boolean(exercise && record?.solved);
  storage.store.set(id, record ? { page, exercise: nameOf(index), ...record, solved } : null);
  refresh();
}

/** @param {string} id whose work has been saved by another tab, or opened from a file */
function restore(id) {
  storage.follow(renamed);
  const index = entries.findIndex((entry) => entry.id === (renamed[id]?.id ?? id));
  const cell = cells[index];
  if (cell) {
    const saved = storage.read(entries[index].id);
    if (cell instanceof Derivation) cell.restore(saved);
    else cell.restore(saved ?? { text: cell.book, solved: false });
  }
  refresh();
}

/** Saved work that has no place in this page any more. */
function strays() {
  const known = new Set(entries.filter((_, i) => cells[i]).map(({ id }) => id));
  const lost = storage.store.keys().filter((id) => !known.has(id));
  return [
    ...lost.map(storage.read).flatMap((work) => (work?.page === page ? [work.text] : [])),
    ...cells.flatMap((cell) => (cell instanceof Derivation && cell.code ? [cell.code] : [])),
  ];
}

function refresh() {
  for (const [index, element] of elements.entries()) {
    const cell = cells[index];
    if (cell instanceof Cell) cell.refresh();
    if (cell || !element) continue;
    markStale(element, indicesAbove(index).some(isEdited) ? EDITED_ABOVE : "");
  }
  const lost = strays();
  orphans.hidden = lost.length === 0;
  orphans.replaceChildren(
    html("summary", {}, "The book has changed some cells that you edited. Your text is here."),
    ...lost.map((text) => html("pre", {}, text)),
  );
  setText(summary, storage.warning());
  line.hidden = !heading && lost.length === 0 && !cells.some((cell) => cell?.record);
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

storage.follow(renamed);
for (const index of entries.keys()) cells.push(furnish(index));
for (const [index, cell] of cells.entries()) {
  const saved = storage.read(entries[index].id);
  if (saved && cell instanceof Cell) cell.restore(saved);
}
offer.onclick = () => download(page, work()).catch((error) => setText(summary, error.message));
if (heading) heading.after(line, orphans);
else document.querySelector("article > section")?.append(line, orphans);

refresh();
if (entries.some(({ pad }) => pad)) {
  openLink();
  addEventListener("hashchange", openLink);
}
storage.store.watch(restore);
matchMedia("print").addEventListener("change", ({ matches }) => print(matches));
addEventListener("beforeprint", () => print(true));
addEventListener("afterprint", () => print(false));

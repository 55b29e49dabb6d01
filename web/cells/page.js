/** Give a page's cells their buttons. This is all that a reader who only reads will fetch. */

import { html, setText } from "../kit/dom.js";
import { ROOT } from "./assets.js";
import { Cell } from "./cell.js";
import { download } from "./notebook.js";
import * as storage from "./storage.js";

/**
 * What tools/extension/cells.py writes into the page.
 * @typedef {object} Entry
 * @property {string} id what the cell's work is saved under
 * @property {string} book its code
 * @property {boolean} solution
 * @property {string} exercise such as "Exercise 6.2", if it is one that is marked
 * @property {string} lacks what it needs that the page does not have, if anything
 */

/** @type {{page: string, entries: Entry[]}} */
const { page, entries } = JSON.parse(document.getElementById("lsq-cells")?.textContent ?? "");
const elements = entries.map((_, i) => document.querySelector(`[data-lsq-index="${i}"]`));
const cells = entries.map(furnish);
const summary = html("span", { role: "status" });
const offer = html("button", { type: "button" }, "Download this chapter with my work");
const line = html("p", { class: "lsq-cell-note lsq-work" }, summary, " ", offer);

/**
 * @param {Entry} entry
 * @param {number} index
 */
function furnish({ book, exercise, lacks }, index) {
  const element = elements[index];
  if (!(element instanceof HTMLElement)) return null;
  if (lacks) {
    const link = html(
      "a",
      { href: new URL("chapters/download.html", ROOT).href },
      "runs in the notebook",
    );
    const note = html(
      "p",
      { class: "lsq-cell-bar" },
      html("span", {}, `Needs ${lacks}, so it `, link, "."),
    );
    element.querySelector(".cell_input")?.append(note);
    return null;
  }
  return new Cell(
    element,
    book,
    exercise ? `Your answer to ${exercise}` : `Code cell ${index + 1}`,
    {
      counts: Boolean(exercise),
      code: () => code().slice(0, index + 1),
      changed: () => save(index),
      warning,
      goTo,
    },
  );
}

/** @returns {import("./python.js").Code[]} */
function code() {
  return entries.map(({ book, solution }, index) => {
    /** @type {{lsqState?: object} | null | undefined} */
    const host = /** @type {any} */ (elements[index]?.querySelector(".lsq-host"));
    return { book, solution, text: cells[index]?.text ?? book, figure: host?.lsqState };
  });
}

function warning() {
  return storage.warning();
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
  const { text, solved, book } = /** @type {Cell} */ (cells[index]);
  storage.store.set(entries[index].id, text !== book || solved ? { page, text, solved } : null);
  summarise();
}

/** Saved edits to cells that this page no longer has. */
function strays() {
  const known = new Set(entries.filter((_, i) => cells[i]).map(({ id }) => id));
  const lost = [...storage.load()].filter(([id, work]) => work.page === page && !known.has(id));
  return lost.map(([, work]) => work.text);
}

function summarise() {
  const marked = cells.filter((cell, i) => cell && entries[i].exercise);
  const done = marked.filter((cell) => cell?.solved).length;
  const words = [
    marked.length ? `${done} of ${marked.length} marked exercises done.` : "",
    strays().length
      ? "The book has changed some cells that you edited; the download has your text."
      : "",
    warning(),
  ];
  setText(summary, words.join(" ").trim());
  line.hidden = !summary.textContent && !cells.some((cell) => cell && cell.text !== cell.book);
}

/** @param {string} [only] a cell's id; by default, all */
function restore(only) {
  const saved = storage.load();
  cells.forEach((cell, i) => {
    const { id } = entries[i];
    if (id === (only ?? id)) cell?.restore(saved.get(id) ?? { text: cell.book, solved: false });
  });
  summarise();
}

/** @param {boolean} printing */
function print(printing) {
  for (const cell of cells) cell?.print(printing);
}

offer.onclick = () =>
  download(page, code(), strays()).catch((error) => setText(summary, error.message));
const heading = document.querySelector("#exercises > h2");
if (heading) heading.after(line);
else document.querySelector("article > section")?.append(line);

restore();
storage.store.watch(restore);
matchMedia("print").addEventListener("change", ({ matches }) => print(matches));
addEventListener("beforeprint", () => print(true));
addEventListener("afterprint", () => print(false));

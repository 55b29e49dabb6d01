/** The mark on an output that the code no longer gives. */

import { html } from "../kit/dom.js";

export const EDITED_HERE = "Out of date: this cell has been edited.";
export const EDITED_ABOVE = "May be out of date: a cell above has been edited.";

/**
 * @param {Element} cell
 * @param {string} words none takes the mark away
 * @param {() => void} [run] brings the output up to date
 */
export function markStale(cell, words, run) {
  const output = cell.querySelector(".cell_output");
  const old = cell.querySelector(".lsq-stale");
  if (old?.firstChild?.textContent === words && old.nextElementSibling === output) return;
  old?.remove();
  if (!words || !output?.hasChildNodes()) return;
  const mark = html("p", { class: "lsq-cell-note lsq-stale" }, words);
  if (run) {
    const button = html("button", { type: "button" }, "Update it");
    button.onclick = run;
    mark.append(" ", button);
  }
  output.before(mark);
}

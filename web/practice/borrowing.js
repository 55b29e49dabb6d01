/** An exercise can borrow the figure that it names. */

import { html } from "../kit/dom.js";

/**
 * Change the page, and keep `element` where it is on the screen.
 * @param {Element} element
 * @param {() => void} change
 */
const holdingStill = (element, change) => {
  const { top } = element.getBoundingClientRect();
  change();
  scrollBy({ top: element.getBoundingClientRect().top - top, behavior: "instant" });
};

/** @param {Element} element */
const inSight = (element) => {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
};

/** For each figure that is away from home, how to send it back. @type {Map<Element, () => void>} */
const loans = new Map();
addEventListener("beforeprint", () => {
  for (const giveBack of loans.values()) giveBack();
});

/**
 * A button that moves the figure itself, as the reader left it, to just below the button.
 * @param {Element} cell the one that draws it
 * @param {string} name
 */
const borrower = (cell, name) => {
  const button = html("button", { class: "lsq-button" });
  const slot = html("div", { class: "cell_output" });
  const note = html("button", { class: "lsq-button" }, `Bring ${name} back here`);
  /** @param {boolean} here */
  const label = (here) => {
    button.textContent = here ? `Hide ${name}` : `Show ${name} here`;
    button.ariaExpanded = String(here);
  };
  // A reader who scrolls back to the figure's own place finds it there.
  const watcher = new IntersectionObserver(() => {
    if (inSight(cell) && !inSight(slot)) holdingStill(cell, giveBack);
  });
  const giveBack = () => {
    watcher.disconnect();
    loans.delete(cell);
    note.parentElement?.style.removeProperty("height");
    note.replaceWith(...slot.childNodes);
    label(false);
  };
  const borrow = () => {
    loans.get(cell)?.();
    // Looked up each time, since running the cell replaces it.
    const home = /** @type {HTMLElement} */ (cell.querySelector(":scope > .cell_output"));
    home.style.height = `${home.offsetHeight}px`;
    slot.append(...home.childNodes);
    home.append(note);
    loans.set(cell, giveBack);
    watcher.observe(cell);
    watcher.observe(slot);
    label(true);
  };
  const show = () => {
    holdingStill(button, borrow);
    // As much of the figure as can be shown without losing sight of the button.
    const [above, below] = [button, slot].map((element) => element.getBoundingClientRect());
    const hidden = Math.min(below.bottom - innerHeight, above.top - 140);
    if (hidden > 0) scrollBy({ top: hidden });
  };
  label(false);
  button.onclick = () => (slot.hasChildNodes() ? holdingStill(button, giveBack) : show());
  note.onclick = () => holdingStill(cell, giveBack);
  return { element: html("div", { class: "lsq-borrowed" }, button, slot), show };
};

/**
 * @param {Element} exercise
 * @param {HTMLDetailsElement} solution
 */
export function offerFigures(exercise, solution) {
  /** @type {Map<string, ReturnType<typeof borrower>>} */
  const offered = new Map();
  for (const link of exercise.querySelectorAll("a")) {
    const name = link.dataset.to?.match(/^figure (.*)/)?.[1];
    if (!name) continue;
    const cell = document.getElementById(link.hash.slice(1))?.closest(".cell");
    if (!cell) {
      link.target = "_blank"; // It lives on another page, and the reader's place is on this one.
      continue;
    }
    const inSolution = solution.contains(link);
    const key = `${name} ${inSolution}`;
    const offer = offered.get(key) ?? borrower(cell, `Figure ${name}`);
    if (!offered.has(key) && inSolution) link.closest("details > *")?.after(offer.element);
    else if (!offered.has(key)) solution.before(offer.element);
    offered.set(key, offer);
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      offer.show();
    });
  }
}

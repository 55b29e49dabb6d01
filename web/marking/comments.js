/** Comments that were given before, offered beneath the field and narrowed by what is typed. */

import { html } from "../kit/dom.js";
import { button } from "./parts.js";

const SHOWN = 5;

/**
 * @param {import("./mark.js").Mark} mark
 * @param {string[]} known the most used first
 */
export function earlierComments(mark, known) {
  const field = mark.comment;
  const element = html("div", { class: "reuse", role: "group", "aria-label": "Earlier comments" });

  function show() {
    const lines = field.value.split("\n");
    const last = lines.at(-1)?.trim() ?? "";
    const words = last.toLowerCase().split(/\s+/);
    const unused = known.filter((text) => !lines.includes(text));
    const alike = unused.filter((text) => words.every((word) => text.toLowerCase().includes(word)));
    // A few typed letters are a search, and give way to the comment. Other text stays.
    const isSearch = document.activeElement === field && alike.length > 0 && !known.includes(last);
    const kept = (isSearch || !last ? lines.slice(0, -1) : lines).map((line) => `${line}\n`);
    const choices = (isSearch ? alike : unused).slice(0, SHOWN).map((text) =>
      button(text, () => {
        mark.setComment(kept.join("") + text);
        show();
      }),
    );
    element.replaceChildren(...choices);
  }

  /** @param {KeyboardEvent} event @param {Element | null | undefined} target */
  function move(event, target) {
    event.preventDefault();
    if (target instanceof HTMLElement) target.focus();
  }
  field.addEventListener("input", show);
  field.addEventListener("keydown", (event) => {
    const isAtEnd = field.selectionStart === field.value.length;
    if (event.key === "ArrowDown" && isAtEnd) move(event, element.firstElementChild);
  });
  element.addEventListener("keydown", (event) => {
    const here = document.activeElement;
    if (event.key === "ArrowDown") move(event, here?.nextElementSibling);
    if (event.key === "ArrowUp") move(event, here?.previousElementSibling ?? field);
  });
  show();
  return element;
}

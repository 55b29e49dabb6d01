/** The form in which an answer is entered and marked, in an exercise or a practice problem. */

import { html, set } from "../kit/dom.js";
import { Field } from "./fields.js";

/** @typedef {{text: string, solved: boolean, entries: string[][], checked: boolean[]}} Entered */

export class Answer {
  /**
   * @param {Part[]} parts
   * @param {(work: Entered) => void} changed called only when the reader has acted
   */
  constructor(parts, changed) {
    this.fields = parts.map((part) => new Field(part));
    this.changed = changed;
    this.button = html("button", { class: "lsq-button", type: "submit" }, "Check");
    const fields = this.fields.map((field) => field.element);
    this.element = html("form", { class: "lsq-answer" }, ...fields, this.button);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.button.hidden) this.check();
    });

    const keys = phoneKeys(() => this.#moveOn());
    for (const field of this.fields) {
      field.element.addEventListener("input", () => {
        field.checked = false;
        field.draw();
        changed(this.work);
      });
      if (field.part.choices.length) continue;
      field.element.addEventListener("focusin", () => field.message.before(keys));
      field.element.addEventListener("keydown", (event) => {
        const unfinished = field.entries.some((entry) => !entry.trim());
        if (event.key !== "Enter" || (!unfinished && !this.button.hidden)) return;
        event.preventDefault();
        this.#moveOn();
      });
    }
  }

  /** @returns {Entered} */
  get work() {
    const texts = this.fields.map((field) => field.text);
    return {
      text: texts.filter(Boolean).join("\n"),
      solved: this.fields.every((field) => field.checked && field.right),
      entries: this.fields.map((field) => field.entries),
      checked: this.fields.map((field) => field.checked),
    };
  }

  check() {
    for (const field of this.fields) {
      field.checked = true;
      field.draw();
    }
    this.changed(this.work);
  }

  /** @param {any} record as stored. It may have come from a file, so nothing in it is trusted. */
  restore(record) {
    for (const [n, field] of this.fields.entries()) {
      const entries = record?.entries?.[n];
      field.entries = Array.isArray(entries) ? entries.map(String) : [];
      field.checked = record?.checked?.[n] === true;
      field.draw();
    }
  }

  #moveOn() {
    const inputs = this.fields.flatMap((field) => field.inputs);
    const here = /** @type {HTMLInputElement} */ (document.activeElement);
    const next = inputs[inputs.indexOf(here) + 1];
    if (!next) return here.blur();
    next.focus();
    next.select();
  }
}

/**
 * A phone's number pad has no stroke, and often no minus.
 * @param {() => void} moveOn
 */
function phoneKeys(moveOn) {
  /** @type {(text: string, name: string, press: () => void) => HTMLElement} */
  const key = (text, name, press) => {
    const button = html("button", { class: "lsq-button", type: "button", tabindex: -1 }, text);
    button.onmousedown = (event) => event.preventDefault(); // The box keeps the focus.
    button.onclick = press;
    return set(button, { "aria-label": name });
  };
  /** @param {string} sign */
  const type = (sign) => {
    const box = document.activeElement;
    if (!(box instanceof HTMLInputElement)) return;
    box.setRangeText(sign, box.selectionStart ?? 0, box.selectionEnd ?? 0, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return html(
    "div",
    { class: "lsq-number-keys" },
    key("−", "Minus", () => type("-")),
    key("/", "Fraction stroke", () => type("/")),
    key("Next box", "Next box", moveOn),
  );
}

/** Where one part of an answer is entered: a box, a grid of boxes, or a choice. */

import { html, set, setText } from "../kit/dom.js";
import { mark } from "./marking.js";

let made = 0;

export class Field {
  /** Whether what is entered now has been marked. */
  checked = false;

  /** @param {Part} part */
  constructor(part) {
    this.part = part;
    const id = `lsq-part-${made++}`;
    const label = html("span", { id });
    label.innerHTML = part.label;
    const entry = part.choices.length ? options(part, id) : grid(part);
    this.inputs = [...entry.querySelectorAll("input")];
    this.message = html("p", { id: `${id}-mark`, class: "lsq-part-mark", role: "status" });
    for (const input of this.inputs) set(input, { "aria-describedby": this.message.id });
    const group = { class: "lsq-part", role: "group", "aria-labelledby": id };
    this.element = html("div", group, label, entry, this.message);
  }

  get entries() {
    if (this.part.choices.length === 0) return this.inputs.map((input) => input.value);
    return [this.inputs.find((input) => input.checked)?.value ?? ""];
  }

  set entries(entries) {
    for (const [box, input] of this.inputs.entries()) {
      const entry = entries[box] ?? "";
      if (input.type === "radio") input.checked = input.value === entries[0];
      else if (input.value !== entry) input.value = entry;
    }
  }

  get right() {
    return mark(this.part, this.entries).verdict === "right";
  }

  /** Such as "R: [1, 0; 2, 1/2]", or "" if nothing is entered. */
  get text() {
    const { name, width } = this.part;
    if (this.entries.every((entry) => !entry.trim())) return "";
    const entries = this.entries.map((entry) => entry.trim() || "?");
    const rows = [];
    while (entries.length) rows.push(entries.splice(0, width).join(", "));
    const value = this.entries.length > 1 ? `[${rows.join("; ")}]` : rows[0];
    return /[:=?,]$/.test(name) ? `${name} ${value}` : `${name}: ${value}`;
  }

  draw() {
    const shown = this.checked ? mark(this.part, this.entries) : null;
    set(this.element, { "data-mark": shown?.verdict ?? null });
    setText(this.message, shown?.message ?? "");
    for (const [box, input] of this.inputs.entries()) {
      set(input, { "aria-invalid": shown?.boxes.includes(box) ? "true" : null });
    }
  }
}

/**
 * @param {Part} part
 * @param {string} name
 */
function options(part, name) {
  const option = (/** @type {string} */ value) =>
    html("label", {}, html("input", { type: "radio", name, value }), value);
  return html("div", { class: "lsq-options" }, ...part.choices.map(option));
}

/** @param {Part} part */
function grid({ answer, width, columns, name }) {
  const boxes = answer.map((_, box) => {
    const place = [name];
    if (answer.length > width) place.push(`row ${Math.floor(box / width) + 1}`);
    if (width > 1) place.push(columns[box % width] ?? `column ${(box % width) + 1}`);
    return html("input", {
      type: "text",
      inputmode: "decimal",
      autocomplete: "off",
      maxlength: 30,
      "aria-label": place.join(", "),
    });
  });
  const body = html("div", { class: answer.length > width ? "lsq-bracketed" : null }, ...boxes);
  const headings = columns.map((heading) => html("span", {}, heading));
  const head = html("div", { "aria-hidden": "true" }, ...headings);
  const element = html("div", { class: "lsq-boxes", style: `--columns: ${width}` }, head, body);
  element.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -width, ArrowDown: width }[event.key];
    const next =
      step && boxes[boxes.indexOf(/** @type {HTMLInputElement} */ (event.target)) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  });
  return element;
}

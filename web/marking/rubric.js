/** A question's rubric: items to tick, and a form that changes them for the whole class. */

import { html } from "../kit/dom.js";
import { button, parsed, rendered, spelled, warning } from "./parts.js";
import { change, flush, uid } from "./server.js";

/** @typedef {import("./mark.js").Mark} Mark */
/** @typedef {import("./types").Item} Item */

/**
 * @param {Mark} mark
 * @param {() => void} reload called once the form's changes are saved
 */
export function rubric(mark, reload) {
  const items = mark.entry.rubric;
  const boxes = items.map((item) => {
    const box = html("input", { type: "checkbox" });
    box.addEventListener("change", () => mark.toggle(item.id));
    return box;
  });
  const lines = items.map((item, place) =>
    html(
      "label",
      { class: "item" },
      html("kbd", { "aria-hidden": "true" }, place < 9 ? String(place + 1) : ""),
      boxes[place],
      html("b", {}, item.points > 0 ? `+${spelled(item.points)}` : spelled(item.points)),
      rendered(item.textHtml),
    ),
  );
  const edit = button("Edit the rubric", () => {
    element.replaceChildren(form(mark, reload));
    element.querySelector("input")?.focus();
  });
  edit.className = "quiet";
  const element = html("div", { role: "group", "aria-label": "Rubric" }, ...lines);
  const most = items.reduce((sum, item) => sum + Math.max(item.points, 0), 0);
  if (items.length && Math.abs(most - mark.entry.most) > 1e-6) {
    const sum = `The items add up to ${spelled(most)}, and a mark stops at ${mark.entry.most}.`;
    element.append(warning(sum));
  }
  for (const item of items.filter((one) => one.clash)) {
    element.append(warning(`There is a ${item.clash}. Save the rubric to settle it.`));
  }
  element.append(edit);

  function show() {
    items.forEach((item, place) => {
      boxes[place].checked = mark.ticks.includes(item.id);
    });
  }
  return { element, show };
}

/** @param {Mark} mark @param {() => void} reload */
function form(mark, reload) {
  const list = html("div");
  /** @type {{item: Item, points: HTMLInputElement, text: HTMLTextAreaElement}[]} */
  const lines = [];

  /** @param {Item} item */
  function add(item) {
    const number = lines.length + 1;
    const points = html("input", { class: "points", "aria-label": `Points of item ${number}` });
    const text = html("textarea", { rows: 2, "aria-label": `Text of item ${number}` });
    [points.value, text.value] = [item.text ? spelled(item.points) : "", item.text];
    points.addEventListener("input", () => points.setCustomValidity(""));
    lines.push({ item, points, text });
    list.append(html("div", { class: "item-fields" }, points, text));
    return points;
  }
  mark.entry.rubric.forEach(add);

  const blank = { text: "", textHtml: "", points: 0, seen: [], clash: "" };
  const help = "Everyone who has an item follows its points, which may be negative.";
  const element = html(
    "form",
    {},
    html("p", { class: "muted" }, `${help} To remove an item, empty its text.`),
    list,
    html(
      "div",
      { class: "buttons" },
      html("button", { class: "main" }, "Save the rubric"),
      button("Add an item", () => add({ ...blank, id: `item-${uid()}` }).focus()),
      button("Cancel", reload),
    ),
  );
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const kept = lines.filter(({ text }) => text.value.trim());
    const bad = kept.find(({ points }) => Number.isNaN(parsed(points.value)));
    bad?.points.setCustomValidity("Give a number of points.");
    if (!element.reportValidity()) return;
    for (const { item, points, text } of lines) {
      const words = text.value.trim().replace(/\s+/g, " ");
      const value = words ? { text: words, points: parsed(points.value) } : null;
      const isSame = words === item.text && (!value || value.points === item.points);
      if (isSame && !item.clash) continue;
      change({ student: "", question: mark.entry.question, field: item.id, value }, item.seen);
    }
    flush().then(reload, () => {});
  });
  return element;
}

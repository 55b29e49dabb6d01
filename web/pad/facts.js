/** What a derivation is asked to do, and what the checker took for granted in reading it. */

import { html } from "../kit/dom.js";
import { formula } from "./formula.js";

/** @typedef {import("./report.js").Report} Report */

/**
 * @param {string} term
 * @param {(Node | string)[]} items
 */
function entry(term, items) {
  if (items.length === 0) return [];
  const spans = items.map((item) => html("span", {}, item));
  return [html("div", {}, html("dt", {}, term), html("dd", {}, ...spans))];
}

/**
 * @param {import("./report.js").Task} task as typed, which must do until it has been typeset
 * @param {Report["task"]} [typeset]
 */
export function taskEntries({ start, goal }, typeset) {
  /** @type {(text?: string, latex?: string) => Node[]} */
  const shown = (text, latex) => {
    if (!text) return [];
    return [latex ? formula(latex) : html("code", {}, text)];
  };
  return [
    ...entry("From", shown(start, typeset?.start_latex)),
    ...entry("Get to", shown(goal, typeset?.goal_latex)),
  ];
}

/**
 * @param {Report} report
 * @param {(declaration: string) => void} correct lets the reader put a guess right
 */
export function assumptionEntries({ shapes, premises, invertible, notes }, correct) {
  /** @param {Report["shapes"][number]} known */
  const described = ({ name, latex, shape, guessed, declaration }) => {
    const words = html(
      "span",
      {},
      formula(latex),
      ` is ${shape === "scalar" ? "a number" : shape}`,
    );
    if (!guessed) return words;
    const label = `Change the shape of ${name}`;
    const change = html("button", { type: "button", "aria-label": label }, "Change");
    change.onclick = () => correct(declaration);
    words.append(" ", change);
    return words;
  };
  /** @param {import("./report.js").Named} each */
  const typeset = ({ latex, text }) => (latex ? formula(latex) : text);
  return [
    ...entry("Shapes", shapes.filter(({ guessed }) => !guessed).map(described)),
    ...entry("Guessed", shapes.filter(({ guessed }) => guessed).map(described)),
    ...entry("Given", premises.map(typeset)),
    ...entry("Invertible", invertible.map(typeset)),
    ...entry("Note", notes),
  ];
}

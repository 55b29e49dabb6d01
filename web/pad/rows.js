/** What stands beside a line: the line as it was understood, its verdict, and a counterexample. */

import { html } from "../kit/dom.js";
import { formula } from "./formula.js";

/** @type {Record<string, [string, string]>} Each verdict's mark, and what a screen reader says. */
const MARKS = {
  proved: ["✓", "Proved."],
  given: ["given", "Given."],
  false: ["✗", "False."],
  shapes: ["✗", "Wrong shape."],
  unreadable: ["?", "Not understood."],
  undecided: ["?", "Undecided."],
  unfinished: ["…", "Not finished."],
  pending: ["…", "Being checked."],
};
export const FAULTS = new Set(["false", "shapes", "unreadable", "undecided", "unfinished"]);

/**
 * @param {import("./report.js").Line} line
 * @param {boolean} first whether it is the first wrong one
 */
export function row(line, first) {
  const [mark, words] = MARKS[line.verdict] ?? ["", ""];
  const understood = html("div", { class: "lsq-pad-understood" });
  if (line.latex) understood.append(formula(line.latex));
  if (line.remark) {
    const remark = html("span", { class: "lsq-pad-remark" }, line.remark);
    if (line.text.trimStart().startsWith(line.remark)) understood.prepend(remark);
    else understood.append(remark);
  }
  const said = html("div", { class: "lsq-pad-said" });
  if (line.message) {
    const lead = first ? [html("strong", {}, "Mend this first. ")] : [];
    said.append(html("p", {}, ...lead, line.message));
  }
  if (line.counterexample) {
    const numbers = counterexample(line.counterexample, /^\s*=[^=]*$/.test(line.text));
    said.append(
      first ? numbers : html("details", {}, html("summary", {}, "Show numbers"), numbers),
    );
  }
  return html(
    "div",
    { class: `lsq-pad-row lsq-pad-${line.verdict || "plain"}`, "data-first": first },
    html("span", { class: "visually-hidden" }, `Line ${line.line}. `),
    html(
      "span",
      { class: "lsq-pad-mark" },
      html("span", { "aria-hidden": "true" }, mark),
      html("span", { class: "visually-hidden" }, words),
    ),
    html("div", {}, understood, said),
  );
}

/**
 * @param {import("./report.js").Counterexample} found
 * @param {boolean} carriesOn whether the line's left side is the line before
 */
function counterexample({ values, left, right }, carriesOn) {
  /** @param {(Node | string)[]} parts */
  const together = (...parts) => html("span", {}, ...parts);
  const setting = values.map(({ latex, rows }) => together(formula(`${latex} =`), matrix(rows)));
  return html(
    "div",
    { class: "lsq-pad-counterexample" },
    html("div", {}, values.length ? together("With") : "", ...setting),
    html(
      "div",
      {},
      together(carriesOn ? "the line before is" : "the left side is", matrix(left)),
      together(carriesOn ? "but this line is" : "but the right side is", matrix(right)),
    ),
  );
}

/** @param {string[][]} rows */
function matrix(rows) {
  if (rows.length === 1 && rows[0].length === 1) return formula(rows[0][0]);
  const entry = (/** @type {string} */ number) => html("td", {}, number.replace("-", "−"));
  const lines = rows.map((numbers) => html("tr", {}, ...numbers.map(entry)));
  return html("table", { class: "lsq-pad-matrix" }, html("tbody", {}, ...lines));
}

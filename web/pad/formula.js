/** Typeset formulas that can wrap. Each piece goes to MathJax once, so typing stays quick. */

import { mathJax } from "../cells/typeset.js";
import { html } from "../kit/dom.js";

/** @type {Map<string, Element>} */
const made = new Map();
/** @type {WeakMap<Element, string>} */
const waiting = new WeakMap();

/** @param {string} latex the checker's own, and never the reader's text */
export function formula(latex) {
  const whole = html("span", { class: "lsq-pad-formula" });
  for (const piece of pieces(latex)) {
    const copy = made.get(piece)?.cloneNode(true);
    const holder = html("span", { class: copy ? null : "lsq-pad-raw" }, copy ?? `\\(${piece}\\)`);
    if (!copy) waiting.set(holder, piece);
    whole.append(holder, html("wbr"));
  }
  return whole;
}

/**
 * Typeset the new formulas in `element`. MathJax takes their size from the page, so it must show.
 * @param {Element} element
 */
export async function typesetIn(element) {
  const MathJax = await mathJax();
  const holders = [...element.querySelectorAll(".lsq-pad-raw")];
  if (!MathJax || holders.length === 0) return;
  MathJax.typeset(holders);
  MathJax.typesetClear(holders);
  for (const holder of holders) {
    holder.className = "";
    const typeset = holder.firstElementChild;
    typeset?.removeAttribute("tabindex"); // Tab would stop at every term.
    if (typeset) made.set(waiting.get(holder) ?? "", typeset);
  }
}

const TOKEN = /\\[a-zA-Z]+|\\?./gs;
const OPENS = new Set(["{", "(", "\\left", "\\begin"]);
const CLOSES = new Set(["}", ")", "\\right", "\\end"]);
const BREAKS = new Set(["=", "+", "-", "\\geq", "\\ge", "\\leq", "\\le"]);

/**
 * MathJax 3 cannot break a line, so cut before each sign that stands outside all brackets.
 * @param {string} latex
 */
function pieces(latex) {
  const found = [""];
  let depth = 0;
  let afterSign = true;
  for (const token of latex.match(TOKEN) ?? []) {
    if (OPENS.has(token)) depth += 1;
    if (CLOSES.has(token)) depth -= 1;
    if (depth === 0 && BREAKS.has(token) && !afterSign) found.push("{}");
    found[found.length - 1] += token;
    if (token.trim()) afterSign = BREAKS.has(token) || token === "^" || token === "_";
  }
  return found;
}

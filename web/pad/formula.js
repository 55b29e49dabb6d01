/** Typeset formulas that can wrap. Each piece goes to MathJax once, so typing stays quick. */

import { mathJax } from "../cells/typeset.js";
import { html } from "../kit/dom.js";

const TOKEN = /\\[a-zA-Z]+|\\?./gs;
const OPENS = new Set(["{", "(", "\\left", "\\begin"]);
const CLOSES = new Set(["}", ")", "\\right", "\\end"]);
const SIGNS = new Set(["=", "+", "-", "\\geq", "\\ge", "\\leq", "\\le"]);
const TIMES = new Set(["\\,"]);
/** A term with this many characters of TeX may be wider than a phone. */
const LONG = 90;

/** @type {Map<string, Element>} */
const made = new Map();
/** @type {WeakMap<Element, string>} */
const waiting = new WeakMap();

/** @param {string} latex the checker's own, and never the reader's text */
export function formula(latex) {
  const whole = html("span", { class: "lsq-pad-formula" });
  for (const term of pieces(latex, SIGNS, "{}")) {
    const factors = term.length > LONG ? pieces(term, TIMES, "") : [term];
    whole.append(html("span", {}, ...factors.map(holder)));
  }
  return whole;
}

/** @param {string} piece */
function holder(piece) {
  const copy = made.get(piece)?.cloneNode(true);
  if (copy) return html("span", {}, copy);
  const raw = html("span", { class: "lsq-pad-raw" }, `\\(${piece}\\)`);
  waiting.set(raw, piece);
  return raw;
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
  for (const each of holders) {
    each.className = "";
    const typeset = each.firstElementChild;
    typeset?.removeAttribute("tabindex"); // Tab would stop at every term.
    if (typeset) made.set(waiting.get(each) ?? "", typeset);
  }
}

/**
 * MathJax 3 cannot break a line, so cut before each of `breaks` that stands outside all brackets.
 * @param {string} latex
 * @param {Set<string>} breaks
 * @param {string} lead starts each piece but the first, so that a sign is spaced as between terms
 */
function pieces(latex, breaks, lead) {
  const found = [""];
  let depth = 0;
  let afterSign = true;
  for (const token of latex.match(TOKEN) ?? []) {
    if (OPENS.has(token)) depth += 1;
    if (CLOSES.has(token)) depth -= 1;
    if (depth === 0 && breaks.has(token) && !afterSign) found.push(lead);
    found[found.length - 1] += token;
    if (token.trim()) afterSign = SIGNS.has(token) || token === "^" || token === "_";
  }
  return found;
}

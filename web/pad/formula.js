/** Typeset formulas that can wrap. Each piece goes to MathJax once, so typing stays quick. */

import { mathJax } from "../cells/typeset.js";
import { html } from "../kit/dom.js";

const TOKEN = /\\[a-zA-Z]+|\\?./gs;
const OPENS = new Set(["{", "\\left", "\\begin"]);
const CLOSES = new Set(["}", "\\right", "\\end"]);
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
  return html("span", { class: "lsq-pad-formula" }, ...terms(latex));
}

/**
 * @param {string} latex
 * @returns {HTMLElement[]}
 */
function terms(latex) {
  return pieces(latex, SIGNS, "{}").map((term) => {
    if (term.length <= LONG) return holder(term);
    const factors = pieces(term, TIMES, "").flatMap((factor) => {
      const opened = factor.length > LONG ? withLooseBrackets(factor) : factor;
      return opened === factor ? [holder(factor)] : terms(opened);
    });
    return html("span", {}, ...factors);
  });
}

/**
 * The outermost brackets at a fixed size, since a pair that stretches cannot be parted.
 * @param {string} latex
 */
function withLooseBrackets(latex) {
  let depth = 0;
  return latex.replace(TOKEN, (token) => {
    if (CLOSES.has(token)) depth -= 1;
    const outermost = depth === 0;
    if (OPENS.has(token)) depth += 1;
    if (outermost && token === "\\left") return "\\bigl";
    return outermost && token === "\\right" ? "\\bigr" : token;
  });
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
 * MathJax 3 cannot break a line, so cut before each of `breaks` that stands outside all groups.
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
    if (token.trim()) afterSign = SIGNS.has(token) || "^_(".includes(token);
  }
  return found;
}

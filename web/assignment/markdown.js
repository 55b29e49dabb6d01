/** Markdown with mathematics and pictures, in which nothing runs and nothing is fetched. */

import MarkdownIt from "markdown-it";
import { typeset } from "../cells/typeset.js";
import { html } from "../kit/dom.js";
import { pictureIn } from "./notebook.js";

/**
 * As in JupyterLab, mathematics is lifted out before the Markdown is read. Otherwise a line of a
 * formula that starts with a plus would become a list. What has no group is passed over.
 */
const FORMULA = new RegExp(
  [
    /^ *```.*?^ *```|`[^`\n]+`|\\[\\$]/,
    /\$\$(?<display>.+?)\$\$/,
    /\\\[(?<bracketed>.+?)\\\]/,
    /(?<environment>\\begin\{(?<name>[a-zA-Z]+\*?)\}.+?\\end\{\k<name>\})/,
    /\$(?<inline>(?:\\.|(?!\n *\n)[^\\$])+)\$(?!\d)/,
    /\\\((?<parenthesised>.+?)\\\)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gms",
);
/** A formula's number, between two characters that have no meaning of their own. */
const PLACE = /\uE000(\d+)\uE001/g;

/** TeX can make links and styles too. This must be set before MathJax is fetched. */
export function restrainMathJax() {
  const allow = { URLs: "none", classes: "none", cssIDs: "none", styles: "none" };
  const MathJax = {
    loader: { load: ["ui/safe"] },
    // The font that \unicode names is written into a style sheet, unchecked.
    tex: { packages: { "[-]": ["unicode", "require", "autoload"] } },
    options: { safeOptions: { allow }, enableMenu: false, processHtmlClass: "math" },
  };
  Object.assign(window, { MathJax });
}

/** @typedef {Record<string, import("./notebook.js").Bundle>} Attachments */

const reader = new MarkdownIt({ html: false });
const { escapeHtml } = reader.utils;

// A picture gets its address only once that is known to lie within the notebook.
/** @type {import("markdown-it").RendererRule} */
reader.renderer.rules.image = (tokens, index) => {
  const [address, words] = [String(tokens[index].attrGet("src")), tokens[index].content];
  return `<img data-address="${escapeHtml(address)}" alt="${escapeHtml(words)}">`;
};

// The page's own title is its one first-level heading.
reader.core.ruler.push("lower_headings", ({ tokens }) => {
  for (const token of tokens.filter(({ type }) => type.startsWith("heading_"))) {
    token.tag = `h${Math.min(Number(token.tag[1]) + 1, 6)}`;
  }
});

/**
 * @param {HTMLElement} box what it held is replaced
 * @param {string} source
 * @param {Attachments} attachments
 */
export function show(box, source, attachments = {}) {
  /** @type {RegExpExecArray[]} */
  const formulas = [];
  const plain = source.replace(/[\uE000\uE001]/g, "");
  const found = plain.matchAll(FORMULA);
  const lifted = plain.replace(FORMULA, (text) => {
    const formula = found.next().value;
    if (!formula?.slice(1).some(Boolean)) return text;
    return `\uE000${formulas.push(formula) - 1}\uE001`;
  });

  window.MathJax?.typesetClear?.([box]);
  box.innerHTML = reader.render(lifted);
  placeFormulas(box, formulas);
  placePictures(box, attachments);
  for (const link of box.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  }
  // Without MathJax, as when the connection is lost, the formulas stay as they were typed.
  if (formulas.length) typeset(box).catch(() => {});
}

/**
 * @param {HTMLElement} box
 * @param {RegExpExecArray[]} formulas
 */
function placeFormulas(box, formulas) {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts) {
    const isCode = text.parentElement?.closest("code");
    // Splitting leaves the formulas' numbers at the odd places.
    const pieces = text.data.split(PLACE).map((piece, place) => {
      if (place % 2 === 0) return piece;
      const formula = formulas[Number(piece)];
      if (!formula) return "";
      return isCode ? formula[0] : forMathJax(formula.groups ?? {});
    });
    text.replaceWith(...pieces);
  }
  for (const picture of box.querySelectorAll("img")) {
    picture.alt = picture.alt.replace(PLACE, (_, number) => formulas[number]?.[0] ?? "");
  }
}

/** @param {Record<string, string | undefined>} groups of FORMULA */
function forMathJax({ display, bracketed, environment, inline, parenthesised }) {
  const apart = display ?? bracketed ?? environment;
  if (apart) return html("div", { class: "math" }, `\\[${apart}\\]`);
  return html("span", { class: "math" }, `\\(${inline ?? parenthesised}\\)`);
}

/**
 * Those that the text does not place follow it, as they do for the marker.
 * @param {HTMLElement} box
 * @param {Attachments} attachments
 */
function placePictures(box, attachments) {
  const unplaced = new Set(Object.keys(attachments));
  for (const picture of box.querySelectorAll("img")) {
    const address = picture.dataset.address ?? "";
    delete picture.dataset.address;
    const name = Object.keys(attachments).find(
      (name) => reader.normalizeLink(`attachment:${name}`) === address,
    );
    unplaced.delete(name ?? "");
    const own = name ? addressOf(attachments[name]) : "";
    if (own) picture.src = own;
    else if (address.startsWith("data:image/")) picture.src = address;
    else picture.replaceWith(html("em", {}, `[A picture that is not in the notebook: ${address}]`));
  }
  for (const name of unplaced) {
    const src = addressOf(attachments[name]);
    if (src) box.append(html("img", { src, alt: name }));
  }
}

/** @param {import("./notebook.js").Bundle} bundle an attachment, which is always in base 64 */
function addressOf(bundle) {
  const picture = pictureIn(bundle);
  return picture ? `data:${picture.type};base64,${picture.data}` : "";
}

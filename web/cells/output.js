/** What one run printed and displayed, in the same markup as the outputs of the built book. */

import { html } from "../kit/dom.js";
import { loadScript, ROOT } from "./assets.js";
import { typeset } from "./typeset.js";

/**
 * @typedef {object} Piece
 * @property {"stdout" | "stderr" | "value" | "error" | "note" | "html" | "figure" | "image"} kind
 * @property {string} text the piece as plain text
 * @property {string} [html]
 * @property {string} [type] an image's media type
 * @property {string} [data] an image, as a notebook holds it: SVG's text, or else base 64
 * @property {Record<string, any>} [state] a live figure's
 * @property {number | null} [earlier] for an error in an earlier cell, that cell's index
 */

export class Output {
  element = html("div", {
    class: "cell_output docutils container lsq-result",
    "aria-live": "polite",
  });
  text = "";
  /** @type {Piece[]} */
  pieces = [];
  /** @type {{kind: string, pre: HTMLElement} | null} The box that more of its kind would join. */
  #open = null;
  /** @type {Promise<unknown>[]} */
  #drawing = [];
  /** @type {(() => void)[]} */
  #figures = [];
  #goTo;

  /** @param {(index: number) => void} goTo takes the reader to a cell */
  constructor(goTo) {
    this.#goTo = goTo;
  }

  /** @param {Piece} piece */
  add(piece) {
    const { kind, text, html: markup, state, earlier } = piece;
    this.pieces.push(piece);
    if (typeof earlier === "number") this.#pointTo(earlier);
    if (!text && !markup) return;
    const joins = this.#open?.kind === kind;
    this.text += (joins || /(^|\n)$/.test(this.text.slice(-1)) ? "" : "\n") + text;
    if (joins) return this.#open?.pre.append(text);
    this.#open = null;
    if (state) this.#draw(this.#figure(state));
    else if (markup) this.#draw(this.#typeset(markup));
    else if (kind === "image") this.element.append(image(piece));
    else if (kind === "note") this.element.append(html("p", { class: "lsq-cell-note" }, text));
    else {
      this.#open = { kind, pre: html("pre", {}, text) };
      const box = html("div", { class: "highlight" }, this.#open.pre);
      this.element.append(html("div", { class: `output stream lsq-${kind}` }, box));
    }
  }

  /** Resolves once the figures and equations are drawn. */
  drawn() {
    return Promise.all(this.#drawing);
  }

  remove() {
    for (const remove of this.#figures) remove();
    window.MathJax?.typesetClear?.([this.element]);
    this.element.remove();
  }

  /** @param {number} index */
  #pointTo(index) {
    const button = html("button", { type: "button" }, "Go to that cell");
    button.onclick = () => this.#goTo(index);
    const words = "The cells above run first, and one of them did not finish. ";
    this.element.append(html("p", { class: "lsq-cell-note" }, words, button));
    this.#open = null;
  }

  /** @param {Promise<void>} drawing */
  #draw(drawing) {
    this.#drawing.push(drawing.catch((error) => this.add({ kind: "error", text: error.message })));
  }

  /** @param {Record<string, any>} state */
  async #figure(state) {
    const host = html("div", { class: "lsq-host tex2jax_ignore mathjax_ignore" });
    // A figure announces its own changes.
    this.element.append(html("div", { class: "output text_html", "aria-live": "off" }, host));
    if (!window.lsqFigures) await loadScript(new URL("_static/figures.js", ROOT));
    if (window.lsqFigures) this.#figures.push(window.lsqFigures.start(state, host));
  }

  /** @param {string} markup from a value's own method, as in a notebook; never printed text */
  async #typeset(markup) {
    const box = html("div", { class: "output text_html" });
    box.innerHTML = markup;
    for (const line of box.querySelectorAll("p")) {
      if (/^✓ .*Checked by sympy/.test(line.textContent ?? "")) line.classList.add("lsq-checked");
    }
    this.element.append(box);
    if (/\\[([]/.test(markup)) await typeset(box);
  }
}

/** @param {Piece} piece */
function image({ type, data = "", text }) {
  const content = type === "image/svg+xml" ? `,${encodeURIComponent(data)}` : `;base64,${data}`;
  return html("img", { src: `data:${type}${content}`, alt: text });
}

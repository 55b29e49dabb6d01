/** Small pieces that several screens use. */

import { html } from "../kit/dom.js";

/** @typedef {{startup: {promise: Promise<void>, getComponents(): void, makeMethods(): void}}} Jax */

// Without the packages that make links and styles, or that fetch more code.
const SETTINGS = {
  loader: { load: ["ui/safe"] },
  tex: { packages: { "[-]": ["html", "require", "autoload", "action", "setoptions"] } },
  options: { enableMenu: false, safeOptions: { allow: { URLs: "none", styles: "none" } } },
  startup: { typeset: false },
};
Object.assign(window, { MathJax: SETTINGS });
const jax = () => /** @type {typeof MathJax & Jax} */ (MathJax);
const ready = new Promise((resolve) => {
  const script = html("script", { src: "mathjax/tex-svg-full.js" });
  script.onload = () => resolve(jax().startup.promise);
  document.head.append(script);
});

/**
 * Markup that the server has made inert, with its mathematics drawn.
 * @param {string} markup
 */
export function rendered(markup, className = "prose") {
  const element = html("div", { class: className });
  element.innerHTML = markup;
  if (/\\[([]/.test(markup)) ready.then(() => requestAnimationFrame(() => typeset(element)));
  return element;
}

/** @param {Element} element */
function typeset(element) {
  if (!element.isConnected) return;
  // Afresh each time, or one student's macros would change the next one's formulas.
  jax().startup.getComponents();
  jax().startup.makeMethods();
  jax().typeset([element]);
}

/**
 * @param {string} words
 * @param {() => void} action
 * @param {string} key shown on the button
 */
export function button(words, action, key = "") {
  const element = html("button", { type: "button" }, words);
  if (key) element.append(" ", html("kbd", { "aria-hidden": "true" }, key));
  element.addEventListener("click", (event) => {
    // After a click of the mouse, Enter should go on to the next answer and not click again.
    if (event.detail) element.blur();
    action();
  });
  return element;
}

/** @type {Map<string, boolean>} */
const unfolded = new Map();

/**
 * A fold that stays as the marker left it, from one student to the next.
 * @param {string} title
 * @param {Node} content
 */
export function fold(title, content, open = false) {
  const details = html("details", { open: unfolded.get(title) ?? open });
  const summary = html("summary", {}, title);
  summary.addEventListener("click", (event) => event.detail && summary.blur());
  details.append(summary, content);
  details.addEventListener("toggle", () => unfolded.set(title, details.open));
  return details;
}

/** @param {(Node | string)[]} content */
export const warning = (...content) => html("p", { class: "warning" }, ...content);

/** @param {number | null} points */
export const spelled = (points) => (points === null ? "" : String(Number(points.toFixed(4))));

/** @param {string} text @returns {number} NaN unless it is a plain number, with a point or a comma */
export function parsed(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : Number.NaN;
}

/** @param {string[]} parts */
export const address = (...parts) => `#${parts.map(encodeURIComponent).join("/")}`;

/**
 * @param {string} student
 * @param {import("./types").SentFile} file
 */
export function fileLink(student, file) {
  const name = file.path.split("/").pop() ?? "";
  if (!file.digest) {
    const why = file.document ? " (no copy was kept: grade its download again)" : "";
    return html("span", {}, name + why);
  }
  const href = `file/${file.digest}?student=${encodeURIComponent(student)}`;
  return html("a", { href, target: "_blank", rel: "noopener" }, name);
}

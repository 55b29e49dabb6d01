/** MathJax, which a page with no mathematics of its own has not loaded. */

import { loadScript, ROOT } from "./assets.js";

export async function mathJax() {
  // The page's own copy may be on its way.
  if (document.readyState !== "complete") {
    await new Promise((resolve) => addEventListener("load", resolve));
  }
  if (!window.MathJax?.startup) {
    await loadScript(new URL("_static/mathjax/tex-chtml-full.js", ROOT));
  }
  if (!window.MathJax?.startup) return undefined; // Only its settings are there; the TeX stays.
  await window.MathJax.startup.promise;
  return window.MathJax;
}

/** @param {Element} element has TeX between \( and \), or \[ and \] */
export async function typeset(element) {
  await (await mathJax())?.typesetPromise([element]);
  element.dispatchEvent(new Event("lsq-typeset", { bubbles: true })); // A wide equation is fitted.
}

/** The buttons of the practice page. */

import { html } from "../kit/dom.js";

/**
 * @param {string} text
 * @param {() => void} press
 * @param {import("../kit/dom.js").Attributes} attributes
 */
export function button(text, press, attributes = {}) {
  const element = html("button", { class: "lsq-button", type: "button", ...attributes }, text);
  element.onclick = press;
  return element;
}

/** A line that says why something could not be fetched, and offers to try again. */
export function notice() {
  const element = html("p", { role: "status" });
  /** @param {() => Promise<void>} job */
  const attempt = async (job) => {
    element.replaceChildren();
    try {
      await job();
    } catch (error) {
      const again = button("Try again", () => attempt(job));
      element.replaceChildren(/** @type {Error} */ (error).message, " ", again);
    }
  };
  return { element, attempt };
}

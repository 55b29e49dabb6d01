/** Small things that the page's parts share. */

import { html } from "../kit/dom.js";

/**
 * @param {string} words
 * @param {() => void} press
 * @param {import("../kit/dom.js").Attributes} attributes
 */
export function button(words, press, attributes = {}) {
  const element = html(
    "button",
    { type: "button", class: "assignment-button", ...attributes },
    words,
  );
  element.addEventListener("click", () => press());
  return element;
}

/** For a button that looks like a link. */
export const QUIET = { class: "assignment-quiet" };

/** @param {number} time in milliseconds */
export function when(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * Such as "questions 1, 2 and 5".
 * @param {number[]} numbers
 */
export function questions(numbers) {
  const list = new Intl.ListFormat("en-GB").format(numbers.map(String));
  return `${numbers.length === 1 ? "question" : "questions"} ${list}`;
}

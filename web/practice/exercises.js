/** A chapter's exercises take an answer and mark it, keep a prediction, and borrow figures. */

import { typeset } from "../cells/typeset.js";
import { html, set } from "../kit/dom.js";
import { Store } from "../kit/storage.js";
import { Answer } from "./answer.js";
import { offerFigures } from "./borrowing.js";
import { save } from "./saving.js";

/** @type {{page: string, parts: Record<string, Part[]>}} */
const { page, parts } = JSON.parse(document.getElementById("lsq-exercises")?.textContent ?? "");
const answers = new Store("lsq-answer:");
const predictions = new Store("lsq-prediction:");

/**
 * The notebook's download carries what `data-lsq-answer` says.
 * @param {Element} element
 * @param {string} heading
 * @param {string} text
 */
function offerToDownload(element, heading, text) {
  set(element, { "data-lsq-answer": text.trim() ? `${heading}${text}` : null });
}

/**
 * @param {string} key
 * @param {string} exercise such as "Exercise 6.2"
 */
function askForAnswer(key, exercise) {
  const answer = new Answer(parts[key], (work) => {
    offerToDownload(answer.element, "My answer:\n", work.text);
    save(answers, key, work.text ? { page, exercise, ...work } : null, answer.element);
  });
  const restore = () => {
    answer.restore(answers.get(key));
    offerToDownload(answer.element, "My answer:\n", answer.work.text);
  };
  restore();
  answers.watch((changed) => changed === key && restore());
  return set(answer.element, { "aria-label": `Your answer to ${exercise}` });
}

/**
 * The reader's own words, which nothing marks.
 * @param {string} key
 * @param {string} exercise
 */
function askForPrediction(key, exercise) {
  const field = html("textarea", { rows: 2, placeholder: "What will happen, and why?" });
  const label = html("label", {}, "Your prediction, in words (optional)", field);
  const element = html("div", { class: "lsq-prediction" }, label);
  const restore = () => {
    const text = predictions.get(key)?.text;
    field.value = typeof text === "string" ? text : "";
    offerToDownload(element, "My prediction: ", field.value);
  };
  restore();
  predictions.watch((changed) => changed === key && restore());
  field.oninput = () => {
    offerToDownload(element, "My prediction: ", field.value);
    save(predictions, key, field.value ? { page, exercise, text: field.value } : null, element);
  };
  return element;
}

for (const section of document.querySelectorAll(".lsq-exercise")) {
  /** @type {HTMLDetailsElement | null} */
  const solution = section.querySelector("details.solution");
  if (!solution) continue;
  // By its title alone, which outlasts a renumbering.
  const key = section.id.replace(/^exercise-\w+-\d+-/, "");
  const exercise = section.firstElementChild?.textContent?.split(":")[0] ?? "";
  if (section.querySelector("p")?.textContent?.startsWith("Predict")) {
    solution.before(askForPrediction(key, exercise));
  }
  if (key in parts) {
    const form = askForAnswer(key, exercise);
    solution.before(form);
    typeset(form);
  }
  offerFigures(section, solution);
}

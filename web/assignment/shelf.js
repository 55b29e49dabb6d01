/** The copies that this browser holds, and what opening a file does to them: it replaces none. */

import { html } from "../kit/dom.js";
import { button, QUIET, questions, when } from "./controls.js";
import { isAnswered, isTouched } from "./standing.js";

/** @typedef {import("./work.js").Work} Work */

/**
 * Which copy to show when a file is opened, and the one that the student may have meant instead.
 * @param {Work} file not yet kept
 * @param {Work[]} copies the last changed first
 * @returns {{shown: Work, other?: Work, words?: string, offer?: string}}
 */
export function choose(file, copies) {
  const started = copies.filter(
    (copy) => copy.handout.stamp === file.handout.stamp && hasWork(copy),
  );
  const whole = JSON.stringify(file.notebook());
  const same = copies.find((copy) => JSON.stringify(copy.notebook()) === whole);
  const shown = same ?? file;
  const [latest] = started;
  if (!latest || latest === same) return { shown };
  if (!hasWork(file)) {
    const words = `You have started this assignment, so here is your saved work (${about(latest)}).`;
    return { shown: latest, other: shown, words, offer: "Start a separate copy from the file" };
  }
  const differing = differences(file, latest);
  const where = differing.length ? ` It differs in ${questions(differing)}.` : "";
  const words = `This is the file that you opened. The work that was saved here is kept too (${about(latest)}).${where}`;
  return { shown, other: latest, words, offer: "Go to that work instead" };
}

/** @param {Work} copy */
function hasWork(copy) {
  return Boolean(copy.number) || copy.parts().some(isTouched);
}

/**
 * The questions under which two copies have different text.
 * @param {Work} one
 * @param {Work} other
 */
function differences(one, other) {
  /** @param {import("./work.js").Section} [section] */
  const text = (section) =>
    String(section?.parts.filter(({ removed }) => !removed).map(({ source }) => source));
  const theirs = other.sections();
  const differing = one.sections().filter((section) => {
    return (
      section.number &&
      text(section) !== text(theirs.find(({ number }) => number === section.number))
    );
  });
  return differing.map(({ number }) => number);
}

/** @param {Work} copy */
function about(copy) {
  const asked = copy.sections().filter(({ number }) => number);
  const facts = [
    copy.number ? `student ${copy.number}` : "no student number",
    `${asked.filter(isAnswered).length} of ${asked.length} answered`,
    `last changed ${when(copy.changed)}`,
  ];
  return facts.join(", ");
}

/**
 * A line in the list of copies.
 * @param {Work} copy
 * @param {boolean} isOpen
 * @param {{open: (copy: Work) => void, discard: (copy: Work) => void}} actions
 */
export function listed(copy, isOpen, { open, discard }) {
  const { title } = copy.handout;
  const askFirst = () => {
    const risk = copy.downloaded >= copy.changed ? "" : " You have not downloaded it as it now is.";
    const question = `Delete this copy of “${title}” (${about(copy)}) from this browser?${risk}`;
    if (confirm(question)) discard(copy);
  };
  const name = isOpen
    ? html("strong", {}, `${title} (open now)`)
    : button(title, () => open(copy), QUIET);
  const facts = html("div", { class: "assignment-aside" }, about(copy));
  return html("li", {}, html("div", {}, name, facts), button("Delete", askFirst, QUIET));
}

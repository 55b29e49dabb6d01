/** The screen on which one answer is read and marked. */

import { html, setText } from "../kit/dom.js";
import { earlierComments } from "./comments.js";
import { Mark } from "./mark.js";
import { address, button, fileLink, fold, rendered, spelled, warning } from "./parts.js";
import { rubric } from "./rubric.js";
import { call, me } from "./server.js";

/** @typedef {import("./types").Replies["answer"]} Answer */
/** @typedef {{go(hash: string): void, next(): void, back(): void, reload(): void}} Moves */

/**
 * @param {string} student
 * @param {string} question
 * @param {Moves} moves
 * @returns {Promise<import("./types").Screen>}
 */
export async function answerScreen(student, question, moves) {
  const view = await call("answer", { student, question });
  const mark = new Mark(view.entry);
  const [before, after] = view.neighbours.map((id) => () => moves.go(address(question, id)));
  const next = () => (mark.fault ? mark.points.focus() : moves.next());
  const zero = () => mark.give([], 0);
  const full = () => mark.fullMarks();

  const work = workOf(view);
  const list = rubric(mark, moves.reload);
  const outOf = html("span");
  mark.onChange = () => {
    list.show();
    const extra = mark.ticks.length ? (mark.score?.extra ?? 0) : 0;
    const parts = ` (the items ${extra > 0 ? "+" : "−"} ${spelled(Math.abs(extra))})`;
    setText(outOf, `of ${mark.entry.most}${extra ? parts : ""}`);
  };
  mark.onChange();
  mark.comment.placeholder = "Comment for the student (C)";
  mark.points.placeholder = "P";
  const shortcuts = [button("Zero", zero, "0"), button("Full", full, "F")];
  const proposed = view.entry.automatic;
  const accept = () => proposed !== null && mark.give([], proposed);
  if (proposed !== null) shortcuts.push(button(`The checker's ${proposed}`, accept, "A"));
  const onward = button("Next to mark", next, "Enter");
  onward.className = "main";

  const panel = html(
    "aside",
    { "aria-label": "The mark" },
    ...(view.other && view.other !== me.who
      ? [warning(`${view.other} has this answer open too.`)]
      : []),
    proposed === null ? list.element : html("pre", {}, view.entry.failures || NO_LOSS),
    html("div", { class: "buttons" }, mark.points, outOf, ...shortcuts),
    mark.warnings,
    mark.comment,
    earlierComments(mark, view.comments),
    html("div", { class: "buttons" }, onward, button("Back", moves.back, "B")),
    fold("The question", rendered(view.promptHtml)),
    ...(view.modelHtml ? [fold("The model answer", rendered(view.modelHtml), true)] : []),
    fold("Keys", html("p", {}, KEYS)),
  );
  panel.addEventListener("keydown", (event) => {
    const isDone =
      event.target === mark.points || (event.target === mark.comment && !event.shiftKey);
    if (event.key === "Enter" && isDone && !event.repeat && !event.isComposing) {
      event.preventDefault();
      next();
    }
  });

  /** @type {Record<string, () => void>} */
  const keys = { Enter: next, ArrowLeft: before, ArrowRight: after, b: moves.back, n: work.toggle };
  Object.assign(keys, { 0: zero, f: full, a: accept });
  Object.assign(keys, { p: () => mark.points.focus(), c: () => mark.comment.focus() });
  view.entry.rubric.slice(0, 9).forEach((item, place) => {
    keys[place + 1] = () => mark.toggle(item.id);
  });
  if (!view.entry.rubric.length) {
    // With nothing to tick, a digit starts the points.
    for (const digit of "0123456789") keys[digit] = () => mark.startTyping(digit);
  }
  return {
    element: html("div", { class: "marking" }, work.element, panel),
    keys,
    saved({ entries }) {
      const own = entries.find((one) => one.student === student && one.question === question);
      if (own) mark.update(own);
    },
  };
}

const NO_LOSS = "The checker took nothing off.";
const KEYS =
  "1 to 9 tick an item. P goes to the points and C to the comment, where Shift+Enter starts a " +
  "line and ↓ picks an earlier comment; Esc leaves the field. ← and → go through the whole " +
  "class, marked or not.";

/** What the student sent. @param {Answer} view */
function workOf(view) {
  const { row, entry } = view;
  const documents = view.files.filter((file) => file.document);
  const counting = view.files.find((file) => file.counts);
  const parts = [];
  if (view.suspicions.length) parts.push(warning(`Worth a look: ${view.suspicions.join(" ")}`));
  if (view.warning) parts.push(warning(view.warning));
  if (view.findings) {
    parts.push(html("h2", {}, "The checker's findings"), html("pre", {}, view.findings));
  }
  if (view.answerHtml) parts.push(rendered(view.answerHtml, "prose theirs"));
  else {
    const where = documents.length ? "the files above" : "the whole notebook (N)";
    const lack = counting ? "Nothing is written here." : "There is no notebook.";
    parts.push(warning(`${lack} Look in ${where} before you give a mark.`));
  }
  if (!counting) {
    const page = html("a", { href: address("student", row.id) }, "their page");
    parts.push(html("p", {}, "For a total, give the other questions' points on ", page, "."));
  }
  if (view.typed) parts.push(fold("As it was typed", html("pre", {}, view.typed)));
  if (view.outputsHtml) {
    parts.push(fold("Their outputs, as saved", rendered(view.outputsHtml, "prose theirs")));
  }
  const answer = html("div", {}, ...parts);

  const whole = html("div", { hidden: true });
  const switcher = button("Whole notebook", toggle, "N");
  switcher.ariaPressed = "false";
  async function toggle() {
    if (!counting) return;
    if (!whole.hasChildNodes()) {
      const { notebookHtml } = await call("notebook", { student: row.id });
      whole.replaceChildren(
        html("p", {}, "Save it: ", fileLink(row.id, counting)),
        rendered(notebookHtml, "prose theirs"),
      );
    }
    [answer.hidden, whole.hidden] = [whole.hidden, answer.hidden];
    switcher.ariaPressed = String(answer.hidden);
  }

  const facts = [row.id === row.name ? "" : row.id, row.late ? "late" : ""];
  if (row.status !== "ok") facts.push(row.status);
  const title = html("h1", {}, html("a", { href: address("student", row.id) }, row.name));
  const links = documents.map((file) => fileLink(row.id, file));
  const top = html(
    "div",
    { class: "buttons" },
    title,
    html("span", { class: "muted grow" }, facts.filter(Boolean).join(" · ")),
    ...links,
    ...(counting ? [switcher] : []),
  );
  const label = `${row.name}'s answer to ${entry.title}`;
  return { element: html("section", { "aria-label": label }, top, answer, whole), toggle };
}
